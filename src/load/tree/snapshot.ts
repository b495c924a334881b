import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { cached, compareText } from '../../../core/data';
import { WorkingTree } from './working-tree';

/** One revision of a whole repository, on disk. Paths start at its top, and nothing outside it is read. */
export class Snapshot extends WorkingTree {
  private listed?: readonly string[];
  private byFolder?: Map<string, string[]>;

  public constructor(
    top: string,
    /** A file's name in findings. Only the repository under review has such names. */
    public readonly shown?: (path: string) => string,
    private readonly listFiles = (): readonly string[] => new WorkingTree(top).below('.'),
  ) {
    super(top);
  }

  /** Every file and link that Git has or would add, in order. */
  public get paths(): readonly string[] {
    return (this.listed ??= this.listFiles().toSorted(compareText));
  }

  /** The paths below a folder, or the path of a file. */
  public override below(path: string): readonly string[] {
    if (path === '.') return this.paths;
    if (this.byFolder === undefined) {
      this.byFolder = new Map();
      for (const file of this.paths)
        for (let above = file; above !== '.'; above = posix.dirname(above))
          cached(this.byFolder, above, (): string[] => []).push(file);
    }
    return this.byFolder.get(path) ?? [];
  }

  public has(path: string): boolean {
    return existsSync(join(this.root, path));
  }
}
