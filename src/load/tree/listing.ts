import { join } from 'node:path';
import { unlessThrows } from '../../../core/errors';
import { DISK } from './file-system';
import { foldersAbove } from './files';
import { spawnGit } from './git';

const LISTING = ['ls-files', '-z', '-v', '--stage', '--deleted', '--others', '--exclude-standard'];
const UNTRACKED = '? ';
/** How Git lists a tracked file or link that it looks for on disk. If that is gone, Git lists it once more, with another tag. */
const TRACKED = /^H 1[02]/;

/** The files and links of a working tree that Git has or would add. Only those that Git leaves in doubt are looked for on disk. */
export function listWorkingTree(top: string): string[] {
  const paths = new Set<string>();
  const inDoubt = new Set<string>();
  for (const line of spawnGit(top, LISTING).stdout.toString().split('\0').slice(0, -1)) {
    const isUntracked = line.startsWith(UNTRACKED);
    const path = line.slice(isUntracked ? UNTRACKED.length : line.indexOf('\t') + 1);
    paths.add(path);
    if (!TRACKED.test(line)) inDoubt.add(path);
    // A tracked file may have given way to a folder.
    if (isUntracked) for (const folder of foldersAbove(path)) inDoubt.add(folder);
  }
  const isFileOrLink = (path: string): boolean =>
    unlessThrows(() => DISK.lstat(join(top, path)))?.isDirectory() === false;
  return [...paths].filter((path) => !inDoubt.has(path) || isFileOrLink(path));
}
