import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { resolve, sep } from 'node:path';

export interface Entry {
  isFile(): boolean;
  isDirectory(): boolean;
  isSymbolicLink(): boolean;
}

/** What reading a repository asks of the disk. A commit answers the same questions from Git's objects. Paths are absolute. */
export interface FileSystem {
  exists(path: string): boolean;
  /** What a path leads to. Undefined if there is nothing. */
  stat(path: string): (Entry & { readonly size: number }) | undefined;
  /** What is at a path, without following a link there. */
  lstat(path: string): Entry | undefined;
  realPath(path: string): string;
  linkTarget(path: string): string;
  entriesIn(folder: string): (Entry & { readonly name: string })[];
  read(path: string): Buffer;
  /** Git's id of the regular file at a path. Empty if there is nothing, and undefined for a folder or a link. */
  blobId?(path: string): string | undefined;
  /** Announces that these files, and all files below these folders, are about to be read. */
  prefetch?(paths: readonly string[]): void;
}

export const DISK: FileSystem = {
  exists: (path) => existsSync(path),
  stat: (path) => statSync(path, { throwIfNoEntry: false }),
  lstat: (path) => lstatSync(path, { throwIfNoEntry: false }),
  // The system's own function is faster. On other systems it also changes the case of letters, or the drive.
  realPath: (path) => (process.platform === 'linux' ? realpathSync.native(path) : realpathSync(path)),
  linkTarget: (path) => readlinkSync(path),
  entriesIn: (folder) => readdirSync(folder, { withFileTypes: true }),
  read: (path) => readFileSync(path),
};

const MOUNT_PREFIX = resolve('/stowage-commit-');
const mounted = new Map<string, FileSystem>();

/** Gives a commit a folder that is not on disk, so that its files have absolute paths like those of the working tree. */
export function mount(files: FileSystem): string {
  const folder = `${MOUNT_PREFIX}${mounted.size}`;
  mounted.set(folder, files);
  return folder;
}

/** The commit that a path lies in, or else the disk. */
export function fileSystemOf(path: string): FileSystem {
  if (!path.startsWith(MOUNT_PREFIX)) return DISK;
  const end = path.indexOf(sep, MOUNT_PREFIX.length);
  return mounted.get(end === -1 ? path : path.slice(0, end)) ?? DISK;
}
