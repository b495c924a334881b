import { realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { Failure, InputError } from '../../../core/errors';
import { blobsOfCommit, type CommitBlobs } from './commit-blobs';
import { copyForApp } from './commit-copy';
import { filesOfBlobs } from './commit-files';
import { decode, toPosix } from './files';
import { askGit, isBlobOf, objectId, tryGit } from './git';
import { Snapshot } from './snapshot';
import type { Tree } from './tree';
import { WorkingTree } from './working-tree';

/** A commit, read from Git's objects. Neither the checkout nor the index is touched. */
export class CommitTree implements Tree {
  public readonly paths: readonly string[];
  private copy?: string;

  private constructor(
    public readonly root: string,
    /** The top of the checkout, and the folder below it at which paths start. */
    public readonly top: string,
    public readonly folder: string,
    private readonly blobs: CommitBlobs,
  ) {
    const prefix = folder && `${folder}/`;
    this.paths = blobs.paths
      .filter((path) => path.startsWith(prefix))
      .map((path) => path.slice(prefix.length));
  }

  /** Paths start at `root`, a folder of the checkout. `folder` is where the commit has that folder, if it was elsewhere. */
  public static async open(top: string, commit: string, root = top, folder?: string): Promise<CommitTree> {
    const start = folder ?? toPosix(relative(top, realpathSync(root)));
    return new CommitTree(root, top, start, await blobsOfCommit(top, commit));
  }

  public get commit(): string {
    return this.blobs.commit;
  }

  /** The whole commit, from the top of the repository. */
  public snapshot(shown?: Snapshot['shown']): Snapshot {
    return new Snapshot(filesOfBlobs(this.blobs).root, shown, () => this.blobs.paths);
  }

  /** Whether the file had this content. It compares blob ids, and does not read the file. */
  public had(file: string, text: string): boolean {
    const entry = this.blobs.entries.get(posix.join(this.folder, file));
    return entry?.kind === 'file' && isBlobOf(text, entry.id);
  }

  public prefetch(files: readonly string[]): void {
    this.blobs.prefetchBlobs(files.flatMap((file) => this.pathOf(file) ?? []));
  }

  public read(file: string): string {
    const path = this.pathOf(file);
    if (path === undefined) throw new InputError('The file does not exist.', 'Check the path.');
    return decode(this.blobs.blobOf(path));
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
    this.copy ??= copyForApp(this.blobs, this.root, this.folder);
    return new WorkingTree(join(this.copy, this.folder), this.copy).resolve(file);
  }

  /** The path from the top of the repository that a file leads to. */
  private pathOf(file: string): string | undefined {
    const path = posix.join(this.folder, file);
    return this.blobs.entries.get(path)?.kind === 'file' ? path : filesOfBlobs(this.blobs).fileAt(path);
  }
}

async function hintForUnknownRef(root: string): Promise<string> {
  if ((await askGit(root, ['rev-list', '--all', '--max-count=1'])) === '')
    return 'This repository has no commit yet. Commit first, or run `stowage check`, which needs none.';
  if ((await askGit(root, ['remote'])) === '')
    return 'This repository has no remote. Name a local branch, or HEAD for what you have not committed.';
  return 'Check the name with `git branch --all`, or get it with `git fetch`.';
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
  throw new Failure(`Git knows no commit ${ref}.`, await hintForUnknownRef(root));
}
