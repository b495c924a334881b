import { join } from 'node:path';
import { cached, compareText } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { fileSystemOf } from './file-system';
import { foldersAbove, toPosix } from './files';
import { ignoredIn } from './ignored';
import { WorkingTree } from './working-tree';

/** One revision of a whole repository. Paths start at its top. Nothing outside it is read, nor what Git ignores. */
export class Snapshot extends WorkingTree {
  public readonly isIgnored = ignoredIn(this.root);
  private listed?: readonly string[];
  private base?: { readonly snapshot: Snapshot; readonly changed: ReadonlySet<string> };
  private readonly blobIds = new Map<string, string | undefined>();
  private byFolder?: Map<string, string[]>;
  private readonly texts = new Map<string, { readonly text: string; readonly bytes: number }>();
  private readonly folders = new Map<string, boolean>();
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
        for (const above of [...foldersAbove(file), file])
          cached(this.byFolder, above, (): string[] => []).push(file);
    }
    return this.byFolder.get(path) ?? [];
  }

  /** Searches, listings and builds ask for the same files, so each is read once. */
  public override read(file: string, maxBytes: number = LIMITS.inputBytes): string {
    const known = this.texts.get(file);
    if (known && known.bytes <= maxBytes) return known.text;
    const text = super.read(file, maxBytes);
    // The three bytes are for a byte order mark, which is not in the text.
    this.texts.set(file, { text, bytes: Buffer.byteLength(text) + 3 });
    return text;
  }

  public has(path: string): boolean {
    const absolute = join(this.root, path);
    return fileSystemOf(absolute).exists(absolute) && !this.isIgnored(absolute);
  }

  /** Announces that these files are about to be read, so that those of a commit come from Git together. */
  public prefetch(paths: readonly string[]): void {
    this.files.prefetch?.(paths.map((path) => join(this.root, path)));
  }

  /** Whether a path leads to a folder. */
  public isFolder(path: string): boolean {
    return cached(this.folders, path, () => this.files.stat(join(this.root, path))?.isDirectory() === true);
  }

  /**
   * Two revisions have the same file at a path if this id is the same, so what was found in one holds for the other. It is
   * empty if there is nothing, and undefined if only reading can tell.
   */
  public contentId(path: string): string | undefined {
    if (!this.base) return cached(this.blobIds, path, () => this.files.blobId?.(`${this.root}/${path}`));
    const id = this.base.changed.has(path) ? undefined : this.base.snapshot.contentId(path);
    return id === '' && this.entryAt(path) !== undefined ? undefined : id;
  }

  /** Tells the working tree which of its files differ from a commit. The others get their `contentId` from that commit. */
  public differsFrom(snapshot: Snapshot, changedFiles: readonly string[]): void {
    this.base = { snapshot, changed: new Set(changedFiles) };
  }

  /** Where a link points, as it is written. */
  public linkTarget(path: string): string {
    return toPosix(this.files.linkTarget(join(this.root, path)));
  }

  /** What is at a path, without following a link there. */
  public entryAt(path: string): 'link' | 'other' | undefined {
    return cached(this.entries, path, () => {
      const absolute = join(this.root, path);
      const stats = unlessThrows(() => fileSystemOf(absolute).lstat(absolute));
      if (stats && this.isIgnored(absolute)) return undefined;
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
