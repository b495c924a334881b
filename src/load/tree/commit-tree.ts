import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { groupBy } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { decode, findUp, isInside } from './files';
import { isBlobOf, listBlobs, MAX_GIT_BYTES, objectId, tryGit } from './git';
import { scratchFolder } from './scratch';
import type { Tree } from './tree';
import { WorkingTree } from './working-tree';

/** A commit, read from Git's objects. Neither the checkout nor the index is touched. */
export class CommitTree implements Tree {
  private readonly contents = new Map<string, Buffer | undefined>();
  private readonly folders: ReadonlyMap<string, readonly string[]>;
  private checkout?: Tree;

  private constructor(
    public readonly root: string,
    public readonly commit: string,
    private readonly blobs: ReadonlyMap<string, string>,
  ) {
    this.folders = groupBy(blobs.keys(), (path) => posix.dirname(path));
  }

  public static async open(root: string, ref: string): Promise<CommitTree> {
    const commit = await resolveCommit(root, ref);
    return new CommitTree(root, commit, await listBlobs(root, [commit]));
  }

  /** Every file below the root. */
  public get paths(): string[] {
    return [...this.blobs.keys()];
  }

  /** Whether the file had this text, told without reading it. */
  public had(file: string, text: string): boolean {
    return isBlobOf(text, this.blobs.get(file) ?? '');
  }

  /** Reads many files in one call of Git. */
  public prefetch(files: readonly string[]): void {
    const wanted = files.filter((file) => !this.contents.has(file) && !file.includes('\n'));
    if (wanted.length === 0) return;
    const input = wanted.map((file) => `${this.blobs.get(file) ?? `${this.commit}:./${file}`}\n`).join('');
    const output = this.git(['cat-file', '--batch', '--follow-symlinks'], { input });
    let offset = 0;
    for (const file of wanted) {
      const start = output.indexOf('\n', offset) + 1;
      const [, type, size] = /\b(\w+) (\d+)\n$/.exec(output.toString('latin1', offset, start)) ?? [];
      if (type !== 'blob' && this.blobs.has(file) && size === undefined)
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
    return (this.folders.get(folder) ?? []).map((path) => posix.basename(path));
  }

  public inMonorepo(): Tree {
    return this;
  }

  /** Writes the commit to a scratch folder, which borrows the packages of the working tree. */
  public resolve(file: string): string {
    if (this.checkout === undefined) {
      const [root, scratch] = [realpathSync(this.root), scratchFolder()];
      const [top, copy] = [findUp(root, '.git') ?? root, join(scratch, 'tree')];
      const options = {
        cwd: top,
        env: { ...process.env, GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' },
      };
      this.git(['read-tree', '--no-sparse-checkout', this.commit], options);
      this.git(['checkout-index', '--all', `--prefix=${copy}/`], options);
      for (
        let packages = findUp(root, 'node_modules');
        packages;
        packages = packages === dirname(packages) ? undefined : findUp(dirname(packages), 'node_modules')
      ) {
        const link = join(
          isInside(top, packages) ? join(copy, relative(top, packages)) : scratch,
          'node_modules',
        );
        if (existsSync(dirname(link)) && !existsSync(link))
          symlinkSync(join(packages, 'node_modules'), link, 'junction');
      }
      this.checkout = new WorkingTree(join(copy, relative(top, root)), copy);
    }
    return this.checkout.resolve(file);
  }

  private git(args: readonly string[], options: object): Buffer {
    return execFileSync('git', args, { cwd: this.root, maxBuffer: MAX_GIT_BYTES, stdio: 'pipe', ...options });
  }
}

async function resolveCommit(root: string, ref: string): Promise<string> {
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
