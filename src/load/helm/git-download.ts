import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isTagRange } from '../../../core/argocd/revisions';
import { unlessThrows } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { scratchFolder } from '../tree/cleanup';
import type { RunResult } from '../tree/process';
import { addEntry, markUsed, sha256 } from './cache';
import { assertOnline, FetchFailure, fetchFailure, orUnreachable, Unreachable } from './fetch-failure';
import { isGitServer, noteLastCopy, remoteGit, resolveRevision } from './git-remote';
import type { Toolbox } from './toolbox';

const AS_IT_IS = { recursive: true, verbatimSymlinks: true };

/** Writes a revision of a repository to a scratch folder. Throws a FetchFailure. */
export async function checkOut(
  tools: Toolbox,
  repo: string,
  wanted: string,
  what: string,
): Promise<{ top: string; commit: string }> {
  const { name: version, isUnknown } = await resolveRevision(tools, repo, wanted);
  if (isUnknown && isTagRange(version))
    throw new Unreachable(
      withoutUrlCredentials(`${what} is a range, and the tags of ${repo} could not be listed.`),
      'Run once with the network and your Git credentials.',
    );
  if (!/^\w[\w./+@-]*$/.test(version))
    throw new FetchFailure(`${what} names no single revision of its repository.`, 'Use a tag or a commit.');
  assertOnline(tools, `${what} of ${repo}`);
  const top = scratchFolder();
  const git = (...args: string[]): Promise<RunResult> =>
    orUnreachable(remoteGit(top, args, { timeoutMs: tools.options.timeout }), repo);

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
