import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '../../../core/data';
import { codeOf, Failure, messageOf } from '../../../core/errors';
import { clusterOf, DIST } from '../../generate/files';
import type { DistChanges } from '../../generate/staleness';
import { writeTree } from '../../load/tree/files';

/** New files are first written to such a folder. It is in `dist/`, so that renames stay on one file system. No Application reads it. */
const STAGING = /^\.stowage-(\d+)-\w+$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function removeAbandonedStaging(dist: string): void {
  for (const name of readdirSync(dist)) {
    const pid = Number(STAGING.exec(name)?.[1] ?? 0);
    if (pid > 0 && (pid === process.pid || !isRunning(pid)))
      rmSync(join(dist, name), { recursive: true, force: true });
  }
}

/** Runs a step, and returns whether it worked. The `expected` errors come from a parallel run, or from a file of the user's. */
function attempt(step: () => void, ...expected: string[]): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (expected.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

function applicationsLast(paths: readonly string[]): string[] {
  const rank = (path: string): number => Number(/\/(apps|root)\//.test(path));
  return paths.toSorted((a, b) => rank(a) - rank(b));
}

function moveIntoPlace(staging: string, dist: string, paths: readonly string[]): void {
  for (const [cluster, ofCluster] of groupBy(paths, clusterOf)) {
    // A new cluster appears whole, in one step.
    const moveFolder = (): void => renameSync(join(staging, cluster), join(dist, cluster));
    if (attempt(moveFolder, 'ENOTEMPTY', 'EEXIST', 'EPERM')) continue;
    for (const path of applicationsLast(ofCluster)) {
      mkdirSync(join(dist, dirname(path)), { recursive: true });
      renameSync(join(staging, path), join(dist, path));
    }
  }
}

function removeStale(dist: string, paths: readonly string[]): void {
  for (const path of applicationsLast(paths).reverse()) {
    rmSync(join(dist, path), { force: true });
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
      attempt(() => rmdirSync(join(dist, folder)), 'ENOTEMPTY', 'EEXIST', 'ENOENT');
    }
  }
}

/**
 * Brings `dist/` up to date. New files are written to a staging folder and renamed into place, and only then is
 * anything removed. So a run that is killed, or finds the disk full, leaves every file whole, old or new. Two runs
 * need no lock: each step is atomic, and both write the same bytes.
 */
export function writeDist(root: string, files: ReadonlyMap<string, string>, changes: DistChanges): void {
  const dist = join(root, DIST);
  const paths = [...changes.added, ...changes.changed];
  try {
    mkdirSync(dist, { recursive: true });
    removeAbandonedStaging(dist);
    if (paths.length > 0) {
      const staging = mkdtempSync(join(dist, `.stowage-${process.pid}-`));
      try {
        writeTree(
          staging,
          paths.map((path) => [path, files.get(path) ?? '']),
        );
        moveIntoPlace(staging, dist, paths);
      } finally {
        rmSync(staging, { recursive: true, force: true });
      }
    }
    removeStale(dist, changes.removed);
  } catch (error) {
    const remedy = codeOf(error) === 'ENOSPC' ? 'Free some disk space' : `Make ${DIST}/ writable`;
    throw new Failure(
      `${DIST}/ cannot be written: ${messageOf(error)}`,
      `${remedy} and run again. No manifest was lost.`,
    );
  }
}
