import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { Failure, InputError } from '../../../core/errors';
import { scratchFolder } from './cleanup';
import { decode, isInside, toPosix } from './files';
import { gitEnv, isBlobOf, listBlobs, MAX_GIT_BYTES, objectId, tryGit } from './git';
import type { Tree } from './tree';
import { WorkingTree } from './working-tree';

function foldersWithPackages(folder: string): string[] {
  const above = dirname(folder) === folder ? [] : foldersWithPackages(dirname(folder));
  return existsSync(join(folder, 'node_modules')) ? [folder, ...above] : above;
}

/** A commit, read from Git's objects. Neither the checkout nor the index is touched. */
export class CommitTree implements Tree {
  private readonly contents = new Map<string, Buffer | undefined>();
  private copy?: string;

  private constructor(
    public readonly root: string,
    /** The top of the checkout, and the folder below it at which paths start. */
    public readonly top: string,
    public readonly folder: string,
    public readonly commit: string,
    private readonly blobs: ReadonlyMap<string, string>,
  ) {}

  /** Paths start at `root`, a folder of the checkout. `folder` is where the commit has that folder, if it was elsewhere. */
  public static async open(top: string, commit: string, root = top, folder?: string): Promise<CommitTree> {
    const start = folder ?? toPosix(relative(top, realpathSync(root)));
    const id = start === '' ? commit : await objectId(top, `${commit}:${start}/`);
    return new CommitTree(root, top, start, commit, id ? await listBlobs(top, [id]) : new Map());
  }

  public get paths(): string[] {
    return [...this.blobs.keys()];
  }

  /** Whether the file had this content. It compares blob ids, and does not read the file. */
  public had(file: string, text: string): boolean {
    return isBlobOf(text, this.blobs.get(file) ?? '');
  }

  public prefetch(files: readonly string[]): void {
    const unread = files.filter((file) => !this.contents.has(file) && !file.includes('\n'));
    if (unread.length === 0) return;
    const input = unread
      .map((file) => `${this.blobs.get(file) || `${this.commit}:${posix.join(this.folder, file)}`}\n`)
      .join('');
    const output = this.git(['cat-file', '--batch', '--follow-symlinks'], { input });
    let offset = 0;
    for (const file of unread) {
      const start = output.indexOf('\n', offset) + 1;
      const [, type, size] = /\b(\w+) (\d+)\n$/.exec(output.toString('latin1', offset, start)) ?? [];
      if (type !== 'blob' && this.blobs.get(file) && size === undefined)
        throw new Failure(`This clone lacks ${file} as of the base.`, 'Run: git fetch --refetch');
      offset = size === undefined ? start : start + Number(size) + 1;
      this.contents.set(file, type === 'blob' ? output.subarray(start, offset - 1) : undefined);
    }
  }

  public read(file: string): string {
    this.prefetch([file]);
    const content = this.contents.get(file);
    if (content === undefined) throw new InputError('The file does not exist.', 'Check the path.');
    return decode(content);
  }

  public list(folder: string): string[] {
    return this.below(folder)
      .filter((path) => posix.dirname(path) === folder)
      .map((path) => posix.basename(path));
  }

  public below(folder: string): string[] {
    return this.paths.filter((path) => folder === '.' || path.startsWith(`${folder}/`));
  }

  public inMonorepo(): Tree {
    return this;
  }

  public resolve(file: string): string {
    return new WorkingTree(join(this.onDisk(), this.folder), this.onDisk()).resolve(file);
  }

  /** Writes the whole commit to a scratch folder, which borrows the packages of the working tree. */
  public onDisk(): string {
    if (this.copy !== undefined) return this.copy;
    const scratch = scratchFolder();
    const copy = join(scratch, 'tree');
    const env = { ...gitEnv(this.top), GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
    mkdirSync(copy);
    this.git(['read-tree', '--no-sparse-checkout', this.commit], { env });
    this.git(['checkout-index', '--all', `--prefix=${copy}/`], { env });
    for (const folder of foldersWithPackages(realpathSync(this.root))) {
      const home = isInside(this.top, folder) ? join(copy, relative(this.top, folder)) : scratch;
      const link = join(existsSync(home) ? home : join(copy, this.folder), 'node_modules');
      if (existsSync(dirname(link)) && !existsSync(link))
        symlinkSync(join(folder, 'node_modules'), link, 'junction');
    }
    return (this.copy = copy);
  }

  private git(args: readonly string[], options: object): Buffer {
    const settings = { cwd: this.top, env: gitEnv(this.top), maxBuffer: MAX_GIT_BYTES };
    return execFileSync('git', args, { ...settings, stdio: 'pipe', ...options });
  }
}

export async function resolveCommit(root: string, ref: string): Promise<string> {
  const commit = await objectId(root, `${ref}^{commit}`);
  if (commit !== undefined) return commit;
  const shallow = await tryGit(root, ['rev-parse', '--is-shallow-repository']);
  if (!shallow.ok)
    throw new Failure(
      `Git cannot read a repository here: ${shallow.stderr}`,
      'Run `git init` and commit first.',
    );
  if (shallow.stdout.toString().trim() === 'true') {
    throw new Failure(
      `This clone is shallow, and lacks ${ref}.`,
      'Run `git fetch --unshallow`. In GitHub Actions, check out with fetch-depth: 0.',
    );
  }
  throw new Failure(`Git knows no commit ${ref}.`, 'Check the name, or get it with `git fetch`.');
}
