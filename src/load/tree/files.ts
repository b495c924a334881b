import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { codeOf, Failure, InputError } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { once } from '../../../core/read';
import { fileSystemOf } from './file-system';

const decoder = new TextDecoder('utf-8', { fatal: true });

/** A blob that many commits share is decoded once. */
export const decode = once((bytes: Uint8Array): string => {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new InputError('The file is not UTF-8 text.', 'Save it as UTF-8.');
  }
});

const noSuchFile = (): InputError => new InputError('The file does not exist.', 'Check the path.');

/** Puts an error of the system into words. */
export function unreadable(error: unknown): Error {
  if (error instanceof InputError || error instanceof Failure) return error;
  const code = codeOf(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return noSuchFile();
  return new InputError(`The file cannot be read (${code}).`, 'Check its permissions.');
}

export function tooLarge(limit: number): InputError {
  return new InputError(`The file is larger than the limit of ${inMebibytes(limit)}.`, 'Split it.');
}

/** Throws an InputError. */
export function readText(path: string, limit: number = LIMITS.inputBytes): string {
  try {
    const files = fileSystemOf(path);
    const stats = files.stat(path);
    if (!stats) throw noSuchFile();
    if (!stats.isFile()) throw new InputError('This is not a regular file.', 'Name a file.');
    if (stats.size > limit) throw tooLarge(limit);
    return decode(files.read(path));
  } catch (error) {
    throw unreadable(error);
  }
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Whether a real path belongs to the repository at `top`. The `.git` folder does not belong to it. */
export function isInRepository(top: string, path: string): boolean {
  if (path.startsWith(top + sep) && !path.includes(`${sep}.`, top.length)) return true;
  return isInside(top, path) && !relative(top, path).split(sep).includes('.git');
}

export function findUp(start: string, name: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

export function toPosix(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** The folders that a path of a repository lies in, outermost first and without the top. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1))
    folders.push(path.slice(0, end));
  return folders;
}

/** Writes a new file and its folders. It never overwrites a file, nor follows a link in its place. */
export function createFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: 'wx' });
}

export function writeTree(
  folder: string,
  files: Iterable<readonly [path: string, text: string | Buffer]>,
): void {
  const madeFolders = new Set<string>();
  for (const [path, text] of files) {
    const parent = dirname(path);
    if (!madeFolders.has(parent)) mkdirSync(join(folder, parent), { recursive: true });
    madeFolders.add(parent);
    writeFileSync(`${folder}/${path}`, text);
  }
}
