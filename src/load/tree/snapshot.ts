import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { cached, compareText } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import { ignoredIn } from './ignored';
import { WorkingTree } from './working-tree';

/** One revision of a whole repository, on disk. Paths start at its top. Nothing outside it is read, nor what Git ignores. */
export class Snapshot extends WorkingTree {
  public readonly isIgnored = ignoredIn(this.root);
  private listed?: readonly string[];
  private byFolder?: Map<string, string[]>;
  private readonly entries = new Map<string, 'link' | 'other' | undefined>();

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
    return existsSync(join(this.root, path)) && !this.isIgnored(join(this.root, path));
  }

  /** What is at a path, without following a link there. */
  public entryAt(path: string): 'link' | 'other' | undefined {
    return cached(this.entries, path, () => {
      const stats = unlessThrows(() => lstatSync(join(this.root, path), { throwIfNoEntry: false }));
      if (stats && this.isIgnored(join(this.root, path))) return undefined;
      return stats && (stats.isSymbolicLink() ? 'link' : 'other');
    });
  }
}

/** Some files of a revision that need not be on disk. Only plain manifests can be read from it. */
export class MemorySnapshot extends Snapshot {
  public constructor(
    top: string,
    shown: Snapshot['shown'],
    paths: readonly string[],
    public override readonly read: Snapshot['read'],
  ) {
    super(top, shown, () => paths);
  }

  public override has(path: string): boolean {
    return this.below(path).length > 0;
  }

  public override entryAt(path: string): 'other' | undefined {
    return this.has(path) ? 'other' : undefined;
  }
}

export interface Place {
  readonly snapshot: Snapshot;
  readonly path: string;
}
