import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isPinned } from '../../../core/versions';
import { scratchFolder } from '../tree/cleanup';
import { NO_HOOK_VARIABLES, tryGit } from '../tree/git';
import type { RunResult } from '../tree/process';
import { addEntry, markUsed, sha256 } from './cache';
import { assertOnline, fetchFailure, FetchFailure } from './download';
import type { Toolbox } from './toolbox';

const AS_IT_IS = { recursive: true, verbatimSymlinks: true };
const SETTINGS = ['core.autocrlf=false', 'core.hooksPath=/dev/null', 'protocol.ext.allow=never'];

/** Writes the files of a revision into scratch space. */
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
    // Not every server hands out a single commit, and none does for a short commit id.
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

/** The folder of a Git repository that the repository under review names. Throws a FetchFailure. */
export function fetchRepository(tools: Toolbox, repoURL: string, revision: string): Promise<string> {
  const version = revision || 'HEAD';
  const key = sha256(`${repoURL}\n${version}`);
  return cached(tools.repositories, key, async () => {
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
