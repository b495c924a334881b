import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../core/errors';
import type { ChangedFile } from '../../../core/model/unchecked-input';
import { findUp } from './files';
import { run, type RunOptions, type RunResult } from './process';

/** All of a fleet's `dist/` may come in one answer. */
export const MAX_GIT_BYTES = 1024 ** 3;

/**
 * Git never prompts, and takes no lock that it can do without. In a hook, its variables would make it take a subfolder
 * for the top of the checkout, so it finds the repository by itself.
 */
export function gitEnv(cwd: string): NodeJS.ProcessEnv {
  const ofHook = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const quiet = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
  return { ...process.env, ...(findUp(cwd, '.git') && ofHook), ...quiet };
}

export function tryGit(cwd: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  return run('git', args, { ...options, cwd, env: { ...gitEnv(cwd), ...options.env } });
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

/** The entries of a listing made with `-z`. */
export async function listGit(cwd: string, args: readonly string[]): Promise<string[]> {
  return (await git(cwd, args, { maxBytes: MAX_GIT_BYTES })).split('\0').slice(0, -1);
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

/** The id of every file that `git ls-tree` lists, by its path. A link has none. */
export async function listBlobs(cwd: string, args: readonly string[]): Promise<Map<string, string>> {
  const listing = await git(cwd, ['ls-tree', '-r', '-z', ...args], { maxBytes: MAX_GIT_BYTES });
  const entries = listing.matchAll(/(?<=^|\0)(\d+) blob (\w+)\t([^\0]*)/g);
  return new Map(Array.from(entries, ([, mode, id = '', path = '']) => [path, mode === '120000' ? '' : id]));
}

export function blobId(content: string | Buffer, algorithm = 'sha1'): string {
  return createHash(algorithm)
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest('hex');
}

/** Committed with Windows line ends, it is the same text. */
export function isBlobOf(text: string, id: string): boolean {
  const algorithm = id.length === 40 ? 'sha1' : 'sha256';
  return blobId(text, algorithm) === id || blobId(text.replaceAll('\n', '\r\n'), algorithm) === id;
}

/** The id that Git would give what is on disk, with Unix line ends. Empty where there is no file. */
function idOnDisk(path: string, algorithm?: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return blobId(readlinkSync(path), algorithm);
  if (!stats?.isFile()) return '';
  const bytes = readFileSync(path);
  return blobId(
    bytes.includes(0) ? bytes : Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'),
    algorithm,
  );
}

/** The files in which the checkout at `top` differs from a commit, new ones included. The index is not refreshed. */
export async function changedFilesSince(top: string, commit: string): Promise<ChangedFile[]> {
  const [raw, untracked] = await Promise.all([
    listGit(top, ['diff-index', '-z', '--no-renames', commit, '--']),
    listGit(top, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const algorithm = commit.length === 40 ? 'sha1' : 'sha256';
  const before = new Map(untracked.map((path) => [path, '']));
  for (let index = 0; index < raw.length; index += 2)
    before.set(raw[index + 1] ?? '', raw[index]?.split(' ')[2]?.replace(/^0+$/, '') ?? '');
  // Git also lists files that were only touched.
  return [...before]
    .filter(([path, id]) => id === '' || id !== idOnDisk(join(top, path), algorithm))
    .map(([path, id]) => ({ path, digest: () => `${id} ${idOnDisk(join(top, path), algorithm)}` }));
}
