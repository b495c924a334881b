import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { mapsAt, textAt } from '../../../core/data';
import { Failure, messageOf, unlessThrows } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { chartNameOf, type ChartAddress } from '../../../core/model/release';
import { withoutUrlCredentials } from '../../../core/secrets';
import { withoutTrailingSlash } from '../../../core/text';
import { isCommit } from '../../../core/versions';
import { scratchFolder } from '../tree/cleanup';
import type { RunResult } from '../tree/process';
import { addEntry, markUsed, sha256 } from './cache';
import { readArchive, type ChartFiles } from './chart-files';
import { isGitServer, isRange, noteLastCopy, remoteGit, resolveRevision } from './git-remote';
import type { Toolbox } from './toolbox';

export class FetchFailure extends Failure {}

/** The repository did not answer or was not asked, so the chart or file may still exist there. */
export class Unreachable extends FetchFailure {}

/** The repository has answered that it lacks what was asked for. */
export class Missing extends FetchFailure {}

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
    return new Missing(message('does not exist in'), 'Check the name and the version.');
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
  if (!ok) throw new Error(`The server answers ${status}.`, { cause: status });
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > LIMITS.manifestBytes)
      throw new Error(`The file is past the limit of ${inMebibytes(LIMITS.manifestBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Downloads a file, or throws a FetchFailure. The cache answers for a URL with a commit, and if the server does not. */
export async function fetchFile(tools: Toolbox, url: string): Promise<Buffer> {
  const cache = tools.cache<string>('files');
  const bare = url.replace(/\?.*/s, '');
  const stored = cache.get(url);
  if (stored !== undefined && bare.split('/').some(isCommit)) return Buffer.from(stored, 'base64');
  try {
    assertOnline(tools, bare);
    const body = await bodyOf(url, tools.options.timeout);
    if (body.toString('base64') !== stored) cache.set(url, body.toString('base64'));
    return body;
  } catch (error) {
    const isGone = error instanceof Error && error.cause === 404;
    if (stored !== undefined && !isGone) {
      noteLastCopy(tools, 'A file', bare);
      return Buffer.from(stored, 'base64');
    }
    if (error instanceof Unreachable) throw error;
    throw new Unreachable(
      withoutUrlCredentials(`${bare} cannot be fetched: ${messageOf(error).replaceAll(url, bare)}`),
      'Check the URL and the network.',
    );
  }
}

const AS_IT_IS = { recursive: true, verbatimSymlinks: true };

/** Writes a revision of a repository to a scratch folder. Throws a FetchFailure. */
export async function checkOut(
  tools: Toolbox,
  repo: string,
  wanted: string,
  what: string,
): Promise<{ top: string; commit: string }> {
  const { name: version, isUnknown } = await resolveRevision(tools, repo, wanted);
  if (isUnknown && isRange(version))
    throw new Unreachable(
      withoutUrlCredentials(`${what} is a range, and the tags of ${repo} could not be listed.`),
      'Run once with the network and your Git credentials.',
    );
  if (!/^\w[\w./+@-]*$/.test(version))
    throw new FetchFailure(`${what} names no single revision of its repository.`, 'Use a tag or a commit.');
  assertOnline(tools, `${what} of ${repo}`);
  const top = scratchFolder();
  const git = (...args: string[]): Promise<RunResult> =>
    remoteGit(top, args, { timeoutMs: tools.options.timeout });

  await git('init', '--quiet');
  let outcome = await git('fetch', '--quiet', '--depth=1', '--', repo, version);
  let revision = 'FETCH_HEAD';
  const needsHistory =
    /shallow|unadvertised|not our ref/.test(outcome.stderr) || /^[\da-f]{7,39}$/.test(version);
  if (!outcome.ok && needsHistory) {
    // Not every server serves a single commit, and no server accepts a short commit id.
    const allRefs = ['+refs/heads/*:refs/remotes/*', '+refs/tags/*:refs/tags/*'];
    outcome = await git('fetch', '--quiet', '--', repo, ...(version === 'HEAD' ? [version] : allRefs));
    if (version !== 'HEAD') revision = version.replace(/^refs\/heads\//, 'refs/remotes/');
  }
  if (outcome.ok) outcome = await git('checkout', '--quiet', revision, '--');
  if (!outcome.ok) throw fetchFailure(what, repo, outcome.stderr, 'your Git credentials');
  const commit = (await git('rev-parse', 'HEAD')).stdout.toString().trim();
  rmSync(join(top, '.git'), { recursive: true, force: true });
  return { top, commit };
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

/**
 * Fetches a Git repository that the reviewed repository refers to, and returns its folder. The cache keeps commits, and
 * which commit each name last referred to. Throws a FetchFailure.
 */
export function fetchRepository(tools: Toolbox, repoURL: string, revision: string): Promise<string> {
  const version = revision || 'HEAD';
  const key = `${repoURL}\n${version}`;
  const entryOf = (commit: string): string =>
    join(tools.cacheDir, 'repositories', sha256(`${repoURL}\n${commit}`));
  return tools.once(`repository ${key}`, async () => {
    if (!isGitServer(repoURL))
      throw new FetchFailure(
        `${withoutUrlCredentials(repoURL)} is not the URL of a Git server, and Stowage reads no other folder of this machine.`,
        'Use an https or ssh URL.',
      );
    const lastCommits = tools.cache<string>('revisions');
    const last = lastCommits.get(key);
    const current = await resolveRevision(tools, repoURL, version);
    const isShortCommit = last?.startsWith(version) === true;
    let commit = current.commit ?? (current.isUnknown || isShortCommit ? last : undefined);
    let top = commit && copyOf(entryOf(commit));
    if (top && current.isUnknown && !isShortCommit) noteLastCopy(tools, `The revision ${version}`, repoURL);
    if (!top || !commit) {
      const fetched = await checkOut(tools, repoURL, version, `The revision ${version}`);
      addEntry(entryOf(fetched.commit), (draft) => cpSync(fetched.top, draft, AS_IT_IS));
      ({ top, commit } = fetched);
    }
    if (commit !== last) lastCommits.set(key, commit);
    return top;
  });
}
