import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mapsAt, textAt } from '../../../core/data';
import { Failure, messageOf } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { chartNameOf, type ChartAddress } from '../../../core/model/release';
import { withoutUrlCredentials } from '../../../core/secrets';
import { withoutTrailingSlash } from '../../../core/text';
import { isPinned } from '../../../core/versions';
import { scratchFolder } from '../tree/cleanup';
import type { RunResult } from '../tree/process';
import { Cache } from './cache';
import { readArchive, type ChartFiles } from './chart-files';
import type { Toolbox } from './toolbox';

/** A chart, a repository or a file cannot be fetched. */
export class FetchFailure extends Failure {}

/** The repository did not answer or was not asked, so it may well have what is wanted. */
export class Unreachable extends FetchFailure {}

export function assertOnline(tools: Toolbox, what: string): void {
  if (tools.isOffline)
    throw new Unreachable(
      withoutUrlCredentials(`${what} is not in the cache, and this run is offline.`),
      'Run once with the network. A chart can also come from --charts DIR.',
    );
}

export function fetchFailure(what: string, repo: string, stderr: string, login: string): FetchFailure {
  const isMissing =
    /version .* not found|not found in .* repository|no chart version|: not found|manifest unknown|couldn't find remote ref|invalid reference|not a commit/i.test(
      stderr,
    );
  const message = (verb: string): string =>
    withoutUrlCredentials(`${what} ${verb} ${repo}: ${stderr.replace(/^Error: /, '')}`);
  if (isMissing) return new FetchFailure(message('does not exist in'), 'Check the name and the version.');
  const hint = `Check the URL, the network and, for a private repository, ${login}. Offline, supply a chart with --charts DIR.`;
  return new Unreachable(message('cannot be fetched from'), hint);
}

/** One version of one chart. */
export interface ChartRef extends ChartAddress {
  readonly version: string;
}

export function describeChart(ref: ChartRef): string {
  return `${chartNameOf(ref)} ${ref.version}`;
}

export function isInGit({ repo, path }: ChartAddress): boolean {
  return path !== undefined && !repo.startsWith('oci://');
}

/** `helm pull --repo` ignores stored credentials, so a repository that the user has added is pulled by its name. */
async function pullFromRepository(
  tools: Toolbox,
  { repo, chart = '' }: ChartRef,
  flags: string[],
): Promise<RunResult> {
  const listed = await tools.helm(['repo', 'list', '--output=json']);
  const bare = (url = ''): string => withoutTrailingSlash(url);
  const added = mapsAt(listed.ok ? JSON.parse(listed.stdout.toString()) : [], []).find(
    (entry) => bare(textAt(entry, 'url')) === bare(repo),
  );
  const name = textAt(added, 'name');
  const cache = `--repository-cache=${scratchFolder()}`;
  if (name === undefined) return tools.helm(['pull', ...flags, cache, `--repo=${repo}`, '--', chart]);
  const updated = await tools.helm(['repo', 'update', cache, '--', name]);
  const report = updated.stdout.toString();
  if (report.includes('Unable to get an update'))
    return { ...updated, ok: false, stderr: report.replace(/^Hang tight.*|^Update Complete.*/gm, '').trim() };
  return tools.helm(['pull', ...flags, cache, '--', `${name}/${chart}`]);
}

async function pullFromRegistry(
  tools: Toolbox,
  { repo, chart }: ChartRef,
  flags: string[],
): Promise<RunResult> {
  const url = `oci://${withoutTrailingSlash(repo.replace(/^oci:\/\//, ''))}${chart === undefined ? '' : `/${chart}`}`;
  const outcome = await tools.helm(['pull', ...flags, '--', url]);
  // As with container tools, only a registry on this machine may do without TLS.
  const isPlainLocal =
    /^oci:\/\/(localhost|127\.0\.0\.1)[:/]/.test(url) && outcome.stderr.includes('HTTP response to HTTPS');
  return isPlainLocal ? tools.helm(['pull', ...flags, '--plain-http', '--', url]) : outcome;
}

export async function pullChart(tools: Toolbox, ref: ChartRef): Promise<ChartFiles> {
  assertOnline(tools, describeChart(ref));
  if (/^(@|alias:)/.test(ref.repo))
    throw new FetchFailure(
      `${describeChart(ref)} comes from ${ref.repo}, a name that only Argo CD's settings know.`,
      "Give the repository's URL, or supply the chart with --charts DIR.",
    );
  const folder = scratchFolder();
  const flags = [`--version=${ref.version}`, `--destination=${folder}`];
  const isRegistry = ref.repo.startsWith('oci://') || !ref.repo.includes('://');
  const { ok, stderr } = await (isRegistry ? pullFromRegistry : pullFromRepository)(tools, ref, flags);
  const [archive] = readdirSync(folder);
  if (!ok || archive === undefined)
    throw fetchFailure(describeChart(ref), ref.repo, stderr, '`helm repo add` or `helm registry login`');
  return readArchive(join(folder, archive), describeChart(ref));
}

async function bodyOf(url: string, timeout: number): Promise<Buffer> {
  const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(timeout) });
  if (!ok) throw new Error(`The server answers ${status}.`);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > LIMITS.manifestBytes)
      throw new Error(`The file is past the limit of ${inMebibytes(LIMITS.manifestBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Downloads a file, or throws a FetchFailure. The cache answers offline, and for a URL with a version or commit. */
export async function fetchFile(tools: Toolbox, url: string): Promise<Buffer> {
  const cache = new Cache<string>(join(tools.cacheDir, 'files'));
  const bare = url.replace(/\?.*/s, '');
  const isFixed = bare
    .split('/')
    .slice(3)
    .some((segment) => isPinned(segment, false));
  const stored = isFixed || tools.isOffline ? cache.get(url) : undefined;
  if (stored !== undefined) return Buffer.from(stored, 'base64');
  assertOnline(tools, bare);
  const body = await bodyOf(url, tools.options.timeout).catch((error: unknown) => {
    throw new Unreachable(
      withoutUrlCredentials(`${bare} cannot be fetched: ${messageOf(error).replaceAll(url, bare)}`),
      'Check the URL and the network.',
    );
  });
  cache.set(url, body.toString('base64'));
  return body;
}
