import { posix } from 'node:path';
import { cached } from '../../core/data';
import type { ChangedFile } from '../../core/model/unchecked-input';
import { once } from '../../core/read';
import type { ApplicationNode } from '../load/sources/application-node';
import type { ResolvedSource } from '../load/sources/resolved-source';

/**
 * Tells which changed files the Applications read. A source may read any file, but nearly all that it reads is in its
 * own folder. Looking there first spares a large change from trying every file on every Application.
 */
export class ChangedFileIndex {
  private readonly byFolder = new Map<string | undefined, ChangedFile[]>();
  private readonly readsAny = once((source: ResolvedSource) =>
    [this.inFolderOf(source), this.files].some((files) => files.some(({ path }) => source.reads(path))),
  );

  public constructor(public readonly files: readonly ChangedFile[]) {
    for (const file of files)
      for (let folder = file.path; folder !== posix.dirname(folder);) {
        folder = posix.dirname(folder);
        cached(this.byFolder, folder, () => []).push(file);
      }
  }

  public touches({ sources }: ApplicationNode): boolean {
    return sources.some((source) => this.readsAny(source));
  }

  public readByNone(nodes: readonly ApplicationNode[]): ChangedFile[] {
    const sources = nodes.flatMap((node) => node.sources);
    const left = new Set(this.files);
    for (const source of sources)
      for (const file of this.inFolderOf(source))
        if (left.has(file) && source.reads(file.path)) left.delete(file);
    return [...left].filter(({ path }) => !sources.some((source) => source.reads(path)));
  }

  private inFolderOf({ folder }: ResolvedSource): readonly ChangedFile[] {
    return this.byFolder.get(folder) ?? [];
  }
}
