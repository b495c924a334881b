import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { codeOf, InputError } from '../../core/errors';
import { inMebibytes, LIMITS } from '../../core/limits';
import type { Tree } from './tree';

const decoder = new TextDecoder('utf-8', { fatal: true });

export function decode(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new InputError('The file is not UTF-8 text.', 'Save it as UTF-8.');
  }
}

function unreadable(error: unknown): InputError {
  const code = codeOf(error);
  if (code === 'ENOENT' || code === 'ENOTDIR')
    return new InputError('The file does not exist.', 'Check the path.');
  return new InputError(`The file cannot be read (${code}).`, 'Check its permissions.');
}

export function tooLarge(limit: number): InputError {
  return new InputError(`The file is larger than the limit of ${inMebibytes(limit)}.`, 'Split it.');
}

/** Throws an InputError. */
export function readText(path: string, limit: number = LIMITS.inputBytes): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new InputError('This is not a regular file.', 'Name a file.');
    if (stats.size > limit) throw tooLarge(limit);
    return decode(readFileSync(path));
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(error);
  }
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The nearest folder from `start` upwards that holds `name`. */
export function findUp(start: string, name: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

export function toPosix(path: string): string {
  return path.split(sep).join('/');
}

/** The files on disk that may end up in a manifest: those inside `boundary`, wherever links lead. */
export class WorkingTree implements Tree {
  public constructor(
    public readonly root: string,
    private readonly boundary = realpathSync(root),
  ) {}

  public inMonorepo(repoPath: string | undefined): Tree {
    const real = realpathSync(this.root);
    const top = repoPath === undefined ? undefined : findUp(real, '.git');
    return top !== undefined && resolve(join(top, repoPath ?? '')) === real
      ? new WorkingTree(this.root, top)
      : this;
  }

  public list(folder: string): string[] {
    const path = join(this.root, folder);
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(path) : [];
  }

  public resolve(file: string): string {
    let real: string;
    try {
      real = realpathSync(resolve(this.root, file));
    } catch (error) {
      throw unreadable(error);
    }
    if (!isInside(this.boundary, real) || relative(this.boundary, real).split(sep).includes('.git')) {
      throw new InputError(
        'The file is outside the repository.',
        'Move it into the repository, and link to nothing outside.',
      );
    }
    return real;
  }

  public read(file: string, maxBytes?: number): string {
    return readText(this.resolve(file), maxBytes);
  }
}

export function writeTree(
  folder: string,
  files: Iterable<readonly [path: string, text: string | Buffer]>,
): void {
  const made = new Set<string>();
  for (const [path, text] of files) {
    const parent = dirname(path);
    if (!made.has(parent)) mkdirSync(join(folder, parent), { recursive: true });
    made.add(parent);
    writeFileSync(`${folder}/${path}`, text);
  }
}
