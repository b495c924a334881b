import { join, posix, resolve } from 'node:path';
import { InputError, unlessThrows } from '../../../core/errors';
import { fileSystemOf, type FileSystem } from './file-system';
import { findUp, isInRepository, readText, unreadable } from './files';
import type { Tree } from './tree';

/** The files on disk, or in the folder of a commit. Only files inside `boundary` are read, so that no link can bring another file into a manifest. */
export class WorkingTree implements Tree {
  public readonly files: FileSystem;
  private readonly resolved = new Set<string>();

  public constructor(
    public readonly root: string,
    private readonly boundary = fileSystemOf(root).realPath(root),
  ) {
    this.files = fileSystemOf(root);
  }

  public inMonorepo(repoPath: string | undefined): Tree {
    const real = this.files.realPath(this.root);
    const top = repoPath === undefined ? undefined : findUp(real, '.git');
    return top !== undefined && resolve(join(top, repoPath ?? '')) === real
      ? new WorkingTree(this.root, top)
      : this;
  }

  public list(folder: string): string[] {
    const path = join(this.root, folder);
    return this.files.stat(path)?.isDirectory() ? this.files.entriesIn(path).map(({ name }) => name) : [];
  }

  public below(folder: string): readonly string[] {
    return this.list(folder)
      .filter((name) => name !== '.git' && name !== 'node_modules')
      .map((name) => posix.join(folder, name))
      .flatMap((path) => (this.files.lstat(join(this.root, path))?.isDirectory() ? this.below(path) : path));
  }

  public resolve(file: string): string {
    const path = resolve(this.root, file);
    let real: string;
    try {
      real = fileSystemOf(path).realPath(path);
    } catch (error) {
      throw unreadable(error);
    }
    if (!isInRepository(this.boundary, real)) {
      throw new InputError(
        'The file is outside the repository.',
        'Move it into the repository, and link to nothing outside.',
      );
    }
    this.resolved.add(real);
    return real;
  }

  public wasRead(file: string): boolean {
    return this.resolved.has(unlessThrows(() => this.files.realPath(resolve(this.root, file))) ?? '');
  }

  public read(file: string, maxBytes?: number): string {
    return readText(this.resolve(file), maxBytes);
  }
}
