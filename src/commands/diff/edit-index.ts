import { posix } from 'node:path';
import { cached } from '../../../core/data';
import type { ChangedFile } from '../../../core/model/unchecked-input';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { ResolvedSource } from '../../load/sources/resolved-source';

/**
 * Which edits Applications read. A source may read any file, but nearly all that it reads is in its own folder.
 * Looking there first spares a large change from trying every edit on every Application.
 */
export class EditIndex {
  private readonly byFolder = new Map<string | undefined, ChangedFile[]>();
  private readonly verdicts = new Map<ResolvedSource, boolean>();

  public constructor(private readonly edits: readonly ChangedFile[]) {
    for (const edit of edits)
      for (let folder = edit.path; folder !== posix.dirname(folder);) {
        folder = posix.dirname(folder);
        cached(this.byFolder, folder, () => []).push(edit);
      }
  }

  public touches({ sources }: ApplicationNode): boolean {
    const readsAny = (part: ResolvedSource): boolean =>
      [this.near(part), this.edits].some((edits) => edits.some(({ path }) => part.reads(path)));
    return sources.some((part) => cached(this.verdicts, part, () => readsAny(part)));
  }

  public readByNone(branches: readonly ApplicationNode[]): ChangedFile[] {
    const parts = branches.flatMap((branch) => branch.sources);
    const left = new Set(this.edits);
    for (const part of parts)
      for (const edit of this.near(part)) if (left.has(edit) && part.reads(edit.path)) left.delete(edit);
    return [...left].filter(({ path }) => !parts.some((part) => part.reads(path)));
  }

  private near({ folder }: ResolvedSource): readonly ChangedFile[] {
    return this.byFolder.get(folder) ?? [];
  }
}
