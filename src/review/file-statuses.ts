import { realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { compareText } from '../../core/data';
import type { Generation } from '../generate/generation';
import { SETTINGS_FILE } from '../load/config/settings';
import { LOCK_FILE } from '../load/helm/lock-file';
import { toPosix } from '../load/tree/files';
import type { Review } from './review';

/**
 * What became of a changed file in the review. It is `judged` if only Applications that were rendered read it, `unseen`
 * if something that could not be rendered reads it or may read it, and `unused` if nothing deploys it.
 */
export type FileStatus = 'judged' | 'unused' | 'unseen';

export interface FileAccount {
  readonly path: string;
  readonly status: FileStatus;
}

/** The status of each changed file that the roots have something to do with, by its path from the top of the checkout. */
export type FileStatuses = ReadonlyMap<string, FileStatus>;

/**
 * The changed files that the generator reads or writes. They are judged through `dist/`, which is known to be current,
 * unless they belong to a cluster that the user has left out of the review.
 */
export function generatorInputs(
  { repository }: Generation,
  { scope, top, changedFiles }: Review,
): FileStatuses {
  const home = toPosix(relative(top, realpathSync(scope.cwd)));
  const { tree, settings } = repository;
  const isCode = (path: string): boolean =>
    Boolean(settings.entry ?? settings.drivers) && /\.[cm]?[jt]s$/.test(path);
  const selected = scope.generated?.only;
  return new Map(
    changedFiles.files.flatMap(({ path: fromTop }): [string, FileStatus][] => {
      const path = posix.relative(`/${home}`, `/${fromTop}`);
      const [, inDist, withFile] = /^dist\/([^/]+)\/|^clusters\/([^/]+)\.ya?ml$/.exec(path) ?? [];
      const cluster = inDist ?? withFile;
      if (cluster !== undefined)
        return [[fromTop, selected && !selected.includes(cluster) ? 'unseen' : 'judged']];
      return path === LOCK_FILE || isCode(path) || tree.wasRead?.(path) ? [[fromTop, 'judged']] : [];
    }),
  );
}

/** Every changed file with its status. A file that is unseen below any roots is unseen. */
export function accountFor(
  { scope, top, changedFiles }: Review,
  parts: readonly FileStatuses[],
): FileAccount[] {
  const settingsFile = toPosix(relative(top, join(realpathSync(scope.cwd), SETTINGS_FILE)));
  const statusOf = (path: string): FileStatus =>
    (['unseen', 'judged'] as const).find((status) => parts.some((part) => part.get(path) === status)) ??
    (path === settingsFile ? 'judged' : 'unused');
  return changedFiles.files
    .map(({ path }) => ({ path, status: statusOf(path) }))
    .sort((a, b) => compareText(a.path, b.path));
}
