import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { mapsAt, textAt } from '../../../core/data';
import { Failure, messageOf, unlessThrows } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { chartNameOf, type ChartAddress } from '../../../core/model/release';
import { withoutUrlCredentials } from '../../../core/secrets';
import { withoutTrailingSlash } from '../../../core/text';
import { isPinned } from '../../../core/versions';
import { scratchFolder } from '../tree/cleanup';
import { NO_HOOK_VARIABLES, tryGit } from '../tree/git';
import type { RunResult } from '../tree/process';
import { addEntry, markUsed, sha256 } from './cache';
import { readArchive, type ChartFiles } from './chart-files';
import type { Toolbox } from './toolbox';

export class FetchFailure extends Failure {}

/** The repository did not answer or was not asked, so the chart or file may still exist there. */
export class Unreachable extends FetchFailure {}

function assertOnline(tools: Toolbox, what: string): void {
  if (tools.isOffline)
    throw new Unreachable(
      withoutUrlCredentials(`${what} is not in the cache, and this run is offline.`),
      'Run once with the network. A chart can also come from --charts DIR.',
    );
}

/** How Helm, registries and Git say that the repository lacks what was asked for. */
const MISSING =
  /version .* not found|not found in .* repository|no chart version|: not found|manifest unknown|couldn't find remote ref|invalid reference|not a commit/i;

function fetchFailure(what: string, repo: string, stderr: string, login: string): FetchFailure {
  const message = (verb: string): string =>
    withoutUrlCredentials(`${what} ${verb} ${repo}: ${stderr.replace(/^Error: /, '')}`);
  if (MISSING.test(stderr))
    return new FetchFailure(message('does not exist in'), 'Check the name and the version.');
  const hint = `Check the URL, the network and, for a private repository, ${login}. Offline, supply a chart with --charts DIR.`;
  return new Unreachable(message('cannot be fetched from'), hint);
}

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
async function pullFromRepository(tools: Toolbox, ref: ChartRef, flags: string[]): Promise<RunResult> {
  const { repo, chart = '' } = ref;
  const listed = await tools.helm(['repo', 'list', '--output=json']);
  const added = mapsAt(listed.ok ? JSON.parse(listed.stdout.toString()) : [], []).find(
    (entry) => withoutTrailingSlash(textAt(entry, 'url') ?? '') === withoutTrailingSlash(repo),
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

async function pullFromRegistry(tools: Toolbox, ref: ChartRef, flags: string[]): Promise<RunResult> {
  const repo = withoutTrailingSlash(ref.repo.replace(/^oci:\/\//, ''));
  const url = ref.chart === undefined ? `oci://${repo}` : `oci://${repo}/${ref.chart}`;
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
  const cache = tools.cache<string>('files');
  const bare = url.replace(/\?.*/s, '');
  const segments = bare.split('/').slice(3);
  const isFixed = segments.some((segment) => isPinned(segment, false));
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

const AS_IT_IS = { recursive: true, verbatimSymlinks: true };
const SETTINGS = ['core.autocrlf=false', 'core.hooksPath=/dev/null', 'protocol.ext.allow=never'];

export async function checkOut(tools: Toolbox, repo: string, version: string, what: string): Promise<string> {
  if (!/^\w[\w./+@-]*$/.test(version))
    throw new FetchFailure(`${what} names no single revision of its repository.`, 'Use a tag or a commit.');
  assertOnline(tools, `${what} of ${repo}`);
  const top = scratchFolder();
  const env = { ...NO_HOOK_VARIABLES, GIT_LFS_SKIP_SMUDGE: '1' };
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  const git = (...args: string[]): Promise<RunResult> =>
    tryGit(top, [...settings, ...args], { env, timeoutMs: tools.options.timeout });

  await git('init', '--quiet');
  let outcome = await git('fetch', '--quiet', '--depth=1', '--', repo, version);
  let revision = 'FETCH_HEAD';
  const needsHistory =
    /shallow|unadvertised|not our ref/.test(outcome.stderr) || /^[\da-f]{7,39}$/.test(version);
  if (!outcome.ok && needsHistory) {
    // Not every server serves a single commit, and no server accepts a short commit id.
    const allRefs = ['+refs/heads/*:refs/remotes/*', '+refs/tags/*:refs/tags/*'];
    outcome = await git('fetch', '--quiet', '--', repo, ...(version === 'HEAD' ? [version] : allRefs));
    if (version !== 'HEAD') revision = version;
  }
  if (outcome.ok) outcome = await git('checkout', '--quiet', revision, '--');
  if (!outcome.ok) throw fetchFailure(what, repo, outcome.stderr, 'your Git credentials');
  rmSync(join(top, '.git'), { recursive: true, force: true });
  return top;
}

/** Copies a cached folder for this run, as another run may remove the entry. Undefined if there is none. */
function copyOf(entry: string): string | undefined {
  return unlessThrows(() => {
    const copy = scratchFolder();
    cpSync(entry, copy, AS_IT_IS);
    markUsed(entry);
    return existsSync(entry) ? copy : undefined;
  });
}

/** Fetches a Git repository that the reviewed repository refers to, and returns its folder. Throws a FetchFailure. */
export function fetchRepository(tools: Toolbox, repoURL: string, revision: string): Promise<string> {
  const version = revision || 'HEAD';
  const key = sha256(`${repoURL}\n${version}`);
  return tools.once(`repository ${key}`, async () => {
    if (!/^((https?|ssh|git):\/\/\w|\w[\w.-]*@\w[\w.-]*:)/i.test(repoURL))
      throw new FetchFailure(
        `${withoutUrlCredentials(repoURL)} is not the URL of a Git server, and Stowage reads no other folder of this machine.`,
        'Use an https or ssh URL.',
      );
    const entry = isPinned(version, true) ? join(tools.cacheDir, 'repositories', key) : undefined;
    const copy = entry && copyOf(entry);
    if (copy) return copy;
    const top = await checkOut(tools, repoURL, version, `The revision ${version}`);
    if (entry !== undefined) addEntry(entry, (draft) => cpSync(top, draft, AS_IT_IS));
    return top;
  });
}
