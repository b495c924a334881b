import { join, posix, relative } from 'node:path';
import { cached, groupBy, mapAt, type Data } from '../../../core/data';
import { InputError, LimitError, PastLimitError, UncheckedError } from '../../../core/errors';
import type { Location } from '../../../core/finding';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { once } from '../../../core/read';
import { withoutUrlCredentials } from '../../../core/secrets';
import { toPosix } from '../tree/files';
import type { Place } from '../tree/snapshot';
import { lineAt, toData, type Node } from '../yaml/nodes';
import { parseOnce } from '../yaml/parse-once';

export interface Written extends Place {
  readonly text: string;
  readonly node: Node;
}

const MAX_LINKS = 40;

export const absolute = ({ snapshot, path }: Place): string => join(snapshot.root, path);
export const isFolder = ({ snapshot, path }: Place): boolean =>
  !snapshot.contentId(path) && snapshot.isFolder(path);
export const dataOf = (written: Written | undefined): Data => mapAt(written && toData(written.node), []);

export function locationOf({ snapshot, path, text, node }: Written): Location {
  return snapshot.shown ? { file: snapshot.shown(path), line: lineAt(text, node.offset) } : {};
}

/** Announces that these files are about to be read. */
export function prefetch(places: Iterable<Place>): void {
  for (const [snapshot, inSnapshot] of groupBy(places, (place) => place.snapshot))
    snapshot.prefetch(inSnapshot.map(({ path }) => path));
}

export function contentOf(place: Place): Buffer {
  const { files } = place.snapshot;
  const stats = files.stat(absolute(place));
  if (stats?.isFile() && stats.size <= LIMITS.manifestBytes) return files.read(absolute(place));
  throw new UncheckedError(
    `${place.path} is not a regular file of at most ${inMebibytes(LIMITS.manifestBytes)}.`,
  );
}

/** Adds the file's path to an error. An error without a line is about a limit that only Stowage has. */
export function errorInFile(path: string, error: InputError, showsLine = true): Error {
  const { message, hint, line } = error;
  if (error instanceof LimitError) return new PastLimitError(`${path}: ${message}`);
  if (line === undefined) return new UncheckedError(`${path}: ${message}`);
  return new InputError(`${path}${showsLine ? `, line ${line}` : ''}: ${message}`, hint);
}

const parsedFiles = once<Place['snapshot'], Map<string, Written[]>>(() => new Map());

/** The YAML documents of a file, or of an `inline` string in that file. A file is parsed once. */
export function readDocuments(place: Place, inline?: string): Written[] {
  const parse = (): Written[] => parseDocuments(place, inline);
  return inline === undefined ? cached(parsedFiles(place.snapshot), place.path, parse) : parse();
}

function parseDocuments(place: Place, inline?: string): Written[] {
  try {
    const text = inline ?? place.snapshot.read(place.path);
    return parseOnce(text, { lenient: true }).map((node) => ({ ...place, text, node }));
  } catch (error) {
    throw error instanceof InputError ? errorInFile(place.path, error, !inline) : error;
  }
}

export function assertNotInSubmodule({ snapshot, path }: Place): void {
  const modules = snapshot.has('.gitmodules') ? snapshot.read('.gitmodules') : '';
  for (const [, folder] of modules.matchAll(/^[ \t]*path ?= ?(\S+)/gm))
    if (`${path}/`.startsWith(`${folder}/`))
      throw new UncheckedError(`${path} lies in a Git submodule, which Stowage does not fetch.`);
}

/**
 * Resolves a path link by link, without leaving its repository. The resulting path contains no link. `note` is called
 * with each path that decides the answer.
 */
export function lookUp(from: Place, name: string, note: (path: string) => void): Place | undefined {
  const { snapshot } = from;
  const outside = (): Error =>
    new UncheckedError(
      `${withoutUrlCredentials(name)}, which ${from.path} refers to, leads out of the repository.`,
    );
  if (posix.isAbsolute(name)) throw outside();
  const wanted = posix.join(from.path, name);
  // Git lists a file only under its own path, so no link is on the way to it.
  if (snapshot.contentId(wanted) && !/\\|(^|\/)\.git(\/|$)/i.test(wanted)) return { snapshot, path: wanted };
  let [path, steps] = ['.', wanted.split('/')];
  for (let links = 0, step; (step = steps.shift()) !== undefined;) {
    const isName = path !== '.' && step !== '' && step !== '.' && step !== '..';
    const next = isName ? `${path}/${step}` : posix.join(path, step);
    if (next === '..' || step.toLowerCase() === '.git' || step.includes('\\')) throw outside();
    const entry = snapshot.entryAt(next);
    if (entry === undefined || links > MAX_LINKS) {
      note(posix.join(next, ...steps));
      assertNotInSubmodule({ snapshot, path: next });
      return undefined;
    }
    if (entry === 'link') {
      note(next);
      const target = snapshot.linkTarget(next);
      if (posix.isAbsolute(target)) throw outside();
      [links, steps] = [links + 1, [...target.split('/'), ...steps]];
    } else {
      path = next;
    }
  }
  return { snapshot, path };
}

/** The targets of the links below a folder, if they are in the repository. */
export function linkTargets({ snapshot, path }: Place): string[] {
  return snapshot
    .below(path)
    .filter((file) => snapshot.entryAt(file) === 'link' && snapshot.has(file))
    .map((link) =>
      toPosix(
        relative(snapshot.files.realPath(snapshot.root), snapshot.files.realPath(join(snapshot.root, link))),
      ),
    )
    .filter((target) => !target.startsWith('../'));
}

/** A relative path. It starts with a dot, so that Kustomize cannot treat it as a URL. */
export function wayTo(path: string, from: string): string {
  if (path.startsWith(`${from}/`)) return `.${path.slice(from.length)}`;
  return `./${posix.relative(`/${from}`, `/${path}`)}`;
}
