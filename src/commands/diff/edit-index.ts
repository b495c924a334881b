import { posix } from 'node:path';
import { cached } from '../../../core/data';
import type { Edit } from '../../../core/model/unread';
import type { Branch } from '../../load/sources/branch';
import type { Part } from '../../load/sources/part';

/**
 * Which edits Applications read. A source may read any file, but nearly all that it reads is in its own folder.
 * Looking there first spares a large change from trying every edit on every Application.
 */
export class EditIndex {
  private readonly byFolder = new Map<string | undefined, Edit[]>();
  private readonly verdicts = new Map<Part, boolean>();

  public constructor(private readonly edits: readonly Edit[]) {
    for (const edit of edits)
      for (let folder = edit.path; folder !== posix.dirname(folder);) {
        folder = posix.dirname(folder);
        cached(this.byFolder, folder, () => []).push(edit);
      }
  }

  public touches({ parts }: Branch): boolean {
    const readsAny = (part: Part): boolean =>
      [this.near(part), this.edits].some((edits) => edits.some(({ path }) => part.reads(path)));
    return parts.some((part) => cached(this.verdicts, part, () => readsAny(part)));
  }

  public readByNone(branches: readonly Branch[]): Edit[] {
    const parts = branches.flatMap((branch) => branch.parts);
    const left = new Set(this.edits);
    for (const part of parts)
      for (const edit of this.near(part)) if (left.has(edit) && part.reads(edit.path)) left.delete(edit);
    return [...left].filter(({ path }) => !parts.some((part) => part.reads(path)));
  }

  private near({ folder }: Part): readonly Edit[] {
    return this.byFolder.get(folder) ?? [];
  }
}
