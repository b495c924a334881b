import { spawnSync, type SpawnSyncOptions, type SpawnSyncReturns } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, FETCH_ALL } from '../../../core/errors';
import type { ChangedFile } from '../../../core/model/unchecked-input';
import { findUp } from './files';
import { run, type RunOptions, type RunResult } from './process';

/** All of a fleet's `dist/` may come in one answer. */
export const MAX_GIT_BYTES = 1024 ** 3;

/** In a Git hook, these variables point at the user's own repository. */
export const NO_HOOK_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/**
 * The environment for Git, in which it never prompts and takes no optional lock. The variables of a Git hook are
 * dropped, because with them Git would treat a subfolder as the top of the checkout.
 */
function gitEnv(cwd: string): NodeJS.ProcessEnv {
  const quiet = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
  return { ...process.env, ...(findUp(cwd, '.git') && NO_HOOK_VARIABLES), ...quiet };
}

export function tryGit(cwd: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  return run('git', args, { ...options, cwd, env: { ...gitEnv(cwd), ...options.env } });
}

type SyncOptions = Pick<SpawnSyncOptions, 'input' | 'env' | 'maxBuffer' | 'timeout'>;

/** Runs Git and waits for it, for callers that cannot await. The output is empty if Git cannot be run. */
export function spawnGit(
  cwd: string,
  args: readonly string[],
  options: SyncOptions = {},
): SpawnSyncReturns<Buffer> {
  const env = { ...gitEnv(cwd), ...options.env };
  const result = spawnSync('git', args, { maxBuffer: MAX_GIT_BYTES, ...options, cwd, env });
  return Buffer.isBuffer(result.stdout) ? result : { ...result, stdout: Buffer.alloc(0) };
}

const LACKS_OBJECT = /promisor remote|bad tree object|not a tree object|unable to read|could not read/i;

function gitFailure([verb]: readonly string[], cause: string): Failure {
  const hint = LACKS_OBJECT.test(cause)
    ? `This clone lacks a part of a commit. Run \`${FETCH_ALL}\`.`
    : 'Check the state of the repository with git status.';
  return new Failure(`git ${verb} failed: ${cause}`, hint);
}

/** The output of `spawnGit`. A non-zero exit is a Failure. */
export function gitOutput(cwd: string, args: readonly string[], options?: SyncOptions): Buffer {
  const { status, stdout, stderr, error } = spawnGit(cwd, args, options);
  if (status === 0) return stdout;
  throw gitFailure(args, error?.message ?? stderr.toString().trim());
}

/** The entries of a listing made with `-z`. A non-zero exit is a Failure. */
export async function listGit(cwd: string, args: readonly string[]): Promise<string[]> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, { maxBytes: MAX_GIT_BYTES });
  if (ok) return stdout.toString().split('\0').slice(0, -1);
  throw gitFailure(args, stderr);
}

/** Git's trimmed output, or undefined if it exits with an error. */
export async function askGit(cwd: string, args: readonly string[]): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(cwd, args);
  return ok ? stdout.toString().trim() : undefined;
}

export function objectId(cwd: string, name: string): Promise<string | undefined> {
  return askGit(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
}

export interface GitEntry {
  readonly kind: 'file' | 'link' | 'submodule';
  readonly id: string;
}

const KINDS: Record<string, GitEntry['kind']> = { '120000': 'link', '160000': 'submodule' };
/** Git refuses to check out such a path. */
const FORBIDDEN_PATH = /(^|\/)(\.|\.\.|\.git)(\/|$)/i;

/** What `git ls-tree` lists, by its path. */
export async function listEntries(cwd: string, args: readonly string[]): Promise<Map<string, GitEntry>> {
  const entries = new Map<string, GitEntry>();
  for (const line of await listGit(cwd, ['ls-tree', '-r', '-z', ...args])) {
    const tab = line.indexOf('\t');
    const [path, id] = [line.slice(tab + 1), line.slice(line.lastIndexOf(' ', tab) + 1, tab)];
    if (!FORBIDDEN_PATH.test(path)) entries.set(path, { kind: KINDS[line.slice(0, 6)] ?? 'file', id });
  }
  return entries;
}

/** `otherId` is any id of the same repository. It shows which hash function the repository uses. */
export function blobId(content: string | Buffer, otherId: string): string {
  return createHash(otherId.length === 40 ? 'sha1' : 'sha256')
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest('hex');
}

/** Whether `id` is the blob id of this content, even if it was committed with Windows line ends. */
export function isBlobOf(text: string, id: string): boolean {
  return blobId(text, id) === id || blobId(text.replaceAll('\n', '\r\n'), id) === id;
}

/** The id that Git would give what is on disk, with Unix line ends. Empty where there is no file. */
function idOnDisk(path: string, commit: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return blobId(readlinkSync(path), commit);
  if (!stats?.isFile()) return '';
  const bytes = readFileSync(path);
  if (bytes.includes(0)) return blobId(bytes, commit);
  return blobId(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), commit);
}

/** The files in which the checkout at `top` differs from a commit, including new files. The index is not refreshed. */
export async function changedFilesSince(top: string, commit: string): Promise<ChangedFile[]> {
  const [raw, untracked] = await Promise.all([
    listGit(top, ['diff-index', '-z', '--no-renames', commit, '--']),
    listGit(top, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const before = new Map(untracked.map((path) => [path, '']));
  for (let index = 0; index < raw.length; index += 2)
    before.set(raw[index + 1] ?? '', raw[index]?.split(' ')[2]?.replace(/^0+$/, '') ?? '');
  // Git also lists files that were only touched.
  return [...before]
    .filter(([path, id]) => id === '' || id !== idOnDisk(join(top, path), commit))
    .map(([path, id]) => ({ path, digest: () => `${id} ${idOnDisk(join(top, path), commit)}` }));
}
