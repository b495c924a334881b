import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cached } from '../../../core/data';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isPinned } from '../../../core/versions';
import { tryGit } from '../tree/git';
import type { RunResult } from '../tree/process';
import { scratchFolder } from '../tree/cleanup';
import { markUsed, sha256, trimAtExit } from './cache';
import type { Toolbox } from './toolbox';
import { assertOnline, FetchFailure, unavailable } from './download';

/** Writes the files of a revision into scratch space. */
export async function checkOut(tools: Toolbox, repo: string, version: string, what: string): Promise<string> {
  if (!/^\w[\w./+@-]*$/.test(version))
    throw new FetchFailure(`${what} names no single revision of its repository.`, 'Use a tag or a commit.');
  assertOnline(tools, `${what} of ${repo}`);
  const top = scratchFolder();
  // In a Git hook these point at the user's own repository.
  const env = {
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_LFS_SKIP_SMUDGE: '1',
  };
  const settings = ['core.autocrlf=false', 'core.hooksPath=/dev/null', 'protocol.ext.allow=never'].flatMap(
    (one) => ['-c', one],
  );
  const git = (...args: string[]): Promise<RunResult> =>
    tryGit(top, [...settings, ...args], { env, timeoutMs: tools.options.timeout });

  await git('init', '--quiet');
  let [outcome, revision] = [await git('fetch', '--quiet', '--depth=1', '--', repo, version), 'FETCH_HEAD'];
  if (
    !outcome.ok &&
    (/shallow|unadvertised|not our ref/.test(outcome.stderr) || /^[\da-f]{7,39}$/.test(version))
  ) {
    // Not every server hands out a single commit.
    const all = ['+refs/heads/*:refs/remotes/*', '+refs/tags/*:refs/tags/*'];
    outcome = await git('fetch', '--quiet', '--', repo, ...(version === 'HEAD' ? [version] : all));
    if (version !== 'HEAD') revision = version;
  }
  if (outcome.ok) outcome = await git('checkout', '--quiet', revision, '--');
  if (!outcome.ok) throw unavailable(what, repo, outcome.stderr, 'your Git credentials');
  rmSync(join(top, '.git'), { recursive: true, force: true });
  return top;
}

/** A folder appears by one rename, so none is half written. A cache that cannot be written is only slower. */
function keep(folder: string, kept: string): void {
  try {
    mkdirSync(dirname(kept), { recursive: true, mode: 0o700 });
    const draft = mkdtempSync(`${kept}-`);
    try {
      cpSync(folder, draft, { recursive: true, verbatimSymlinks: true });
      renameSync(draft, kept);
      trimAtExit(dirname(dirname(kept)));
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  } catch {
    return;
  }
}

/** A run works on a copy of its own, as another may remove the entry. Undefined when there is none. */
function copyOf(kept: string): string | undefined {
  try {
    const copy = scratchFolder();
    cpSync(kept, copy, { recursive: true, verbatimSymlinks: true });
    markUsed(kept);
    return existsSync(kept) ? copy : undefined;
  } catch {
    return undefined;
  }
}

/** The folder of a Git repository that the repository under review names. Throws an Unavailable. */
export function fetchRepository(tools: Toolbox, repoURL: string, revision: string): Promise<string> {
  const version = revision || 'HEAD';
  const key = sha256(`${repoURL}\n${version}`);
  return cached(tools.repositories, key, async () => {
    if (!/^((https?|ssh|git):\/\/\w|\w[\w.-]*@\w[\w.-]*:)/i.test(repoURL))
      throw new FetchFailure(
        `${withoutUrlCredentials(repoURL)} is not the URL of a Git server, and Stowage reads no other folder of this machine.`,
        'Use an https or ssh URL.',
      );
    const kept = isPinned(version, true) ? join(tools.cacheDir, 'repositories', key) : undefined;
    const copy = kept && copyOf(kept);
    if (copy) return copy;
    const top = await checkOut(tools, repoURL, version, `The revision ${version}`);
    if (kept !== undefined) keep(top, kept);
    return top;
  });
}
