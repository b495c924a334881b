import { createHash } from 'node:crypto';
import { Failure } from '../../../core/errors';
import { run, type Outcome, type RunOptions } from './process';

/** All of a fleet's `dist/` may come in one answer. */
export const MAX_GIT_BYTES = 1024 ** 3;

/** Git never prompts, and takes no lock that it can do without. */
export function tryGit(cwd: string, args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const env = {
    ...process.env,
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    LC_ALL: 'C',
    ...options.env,
  };
  return run('git', args, { ...options, cwd, env });
}

/** Its output as text. A non-zero exit is a Failure. */
async function git(cwd: string, args: readonly string[], options?: RunOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, options);
  if (!ok)
    throw new Failure(
      `git ${args[0]} failed: ${stderr}`,
      'Check the state of the repository with git status.',
    );
  return stdout.toString();
}

/** Its trimmed output, or undefined when Git says no. */
export async function askGit(cwd: string, args: readonly string[]): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(cwd, args);
  return ok ? stdout.toString().trim() : undefined;
}

/** The id of a commit or tree, if this clone has it. */
export function objectId(cwd: string, name: string): Promise<string | undefined> {
  return askGit(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
}

/** The id of every regular file that `git ls-tree` lists, by its path. */
export async function listBlobs(cwd: string, args: readonly string[]): Promise<Map<string, string>> {
  const listing = await git(cwd, ['ls-tree', '-r', '-z', ...args], { maxBytes: MAX_GIT_BYTES });
  const entries = listing.matchAll(/(?<=^|\0)100\d+ blob (\w+)\t([^\0]*)/g);
  return new Map(Array.from(entries, ([, id = '', path = '']) => [path, id]));
}

/** Committed with Windows line ends, it is the same text. */
export function isBlobOf(text: string, id: string): boolean {
  const idOf = (form: string): string =>
    createHash(id.length === 40 ? 'sha1' : 'sha256')
      .update(`blob ${Buffer.byteLength(form)}\0${form}`)
      .digest('hex');
  return idOf(text) === id || idOf(text.replaceAll('\n', '\r\n')) === id;
}
