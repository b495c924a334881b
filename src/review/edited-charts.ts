import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import type { Release } from '../../core/model/release';
import { refOf, suppliedNames } from '../load/helm/chart-store';
import { LOCK_FILE, lockKey, openLock } from '../load/helm/lock-file';
import { isBelow } from '../load/manifests/source-files';
import type { CommitTree } from '../load/tree/commit-tree';
import { toPosix } from '../load/tree/files';
import type { Tree } from '../load/tree/tree';
import type { Review } from './review';

/** The new digest of each chart that is locked with another content than at the base. */
function relockedCharts(base: Tree, workingTree: Tree): Map<string, string> {
  const before = openLock(base).entries;
  const relocked = [...(openLock(workingTree).entries ?? [])].filter(
    ([key, { digest }]) => (before?.get(key)?.digest ?? digest) !== digest,
  );
  return new Map(relocked.map(([key, { digest }]) => [key, digest]));
}

/**
 * A chart can change without a new version: in a committed `--charts` folder, or upstream if its digest in `stowage.lock`
 * changes. The returned function gives a release of the base its old chart, or the reason why that chart is unavailable. It
 * leaves other releases as they are.
 */
export function chartsAtBase(
  base: CommitTree,
  { changedFiles, flags: { charts } }: Review,
  treeWithLock?: Tree,
): (release: Release) => Release {
  const relocked = treeWithLock ? relockedCharts(base, treeWithLock) : undefined;
  const folder = charts && existsSync(charts) ? toPosix(relative(base.top, realpathSync(charts))) : '..';
  const editedNames = new Set(
    changedFiles.files
      .filter(({ path }) => isBelow(folder || '.', path))
      .map(({ path }) => posix.relative(`/${folder}`, `/${path}`).replace(/\/.*|\.tgz$/, '')),
  );
  return (release) => {
    if (release.localChart !== undefined) return release;
    const ref = refOf(release);
    const names = suppliedNames(ref).filter((name) => editedNames.has(name));
    const snapshot = names.length > 0 ? base.snapshot() : undefined;
    const files = names.flatMap((name) => [name, `${name}.tgz`]);
    if (snapshot && files.some((file) => snapshot.has(posix.join(folder, file))))
      return { ...release, suppliedFrom: join(snapshot.root, folder) };
    const digest = relocked?.get(lockKey(ref));
    if (digest === undefined) return release;
    const uncheckedReason = `Version ${ref.version} is locked again, as ${digest.slice(0, 19)}, and its old content is not available.`;
    return { ...release, uncheckedReason, reads: (path) => path === posix.join(base.folder, LOCK_FILE) };
  };
}
