import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { codeOf } from '../../core/errors';
import { fileSubject, inputFinding, type Finding, type InputRule } from '../../core/finding';
import { LIMITS } from '../../core/limits';
import { clusterOf, DIST, HEADER, inDist, roleOf } from './files';

/** How `dist/` differs from a synthesis. Paths are below `dist/`. */
export interface DistChanges {
  readonly added: readonly string[];
  readonly changed: readonly string[];
  /** Generated files that the input no longer asks for. */
  readonly removed: readonly string[];
  /** Links, and files that Stowage did not write, at a path that it has to write to. */
  readonly blocked: readonly string[];
  /** The other files that Stowage did not write. Argo CD reads them too. */
  readonly foreign: readonly string[];
}

/** Another run may remove a stale file or folder between our listing it and our reading it. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Reads a file without the byte order mark and the line ends that a checkout on Windows may add. */
function readNormalized(path: string): string | undefined {
  if (lstatSync(path).size > 4 * LIMITS.objectBytes) return undefined;
  return readFileSync(path, 'utf8')
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n');
}

/** Whether Stowage may replace a file: it is empty, or has the header, perhaps below the marker of a merge conflict. */
function isOurs(text: string | undefined): boolean {
  return text !== undefined && (text === '' || text.replace(/^<{7}.*\n/, '').startsWith(HEADER));
}

/** Where Stowage writes files, below `dist/`. */
const GENERATED_PATH = /^[^/]+\/(manifests\/[^/]+|(?!manifests\/)[^/]+)\/[^/.][^/]*\.yaml$/;

/** Compares the generated files with those in `dist/`. It follows no link. */
export function compareWithDist(
  root: string,
  { files, only }: { readonly files: ReadonlyMap<string, string>; readonly only?: readonly string[] },
): DistChanges {
  const dist = join(root, DIST);
  const top = lstatSync(dist, { throwIfNoEntry: false });
  if (!top?.isDirectory())
    return { added: [...files.keys()], changed: [], removed: [], blocked: top ? [''] : [], foreign: [] };

  const folders = new Set(
    [...files.keys()].flatMap((path) => [
      clusterOf(path),
      posix.dirname(path),
      posix.dirname(posix.dirname(path)),
    ]),
  );
  const present = new Set<string>();
  const [changed, removed, blocked, foreign]: [string[], string[], string[], string[]] = [[], [], [], []];
  const visit = (folder: string): void => {
    for (const entry of unlessGone(() => readdirSync(join(dist, folder), { withFileTypes: true })) ?? []) {
      const path = folder + entry.name;
      if (folder === '' && (path.startsWith('.') || (only && !only.includes(path)))) continue;
      const expected = files.get(path);
      if (entry.isDirectory() && expected === undefined) {
        visit(`${path}/`);
        continue;
      }
      if (folders.has(path)) blocked.push(path);
      const mayBeOurs = entry.isFile() && GENERATED_PATH.test(path);
      const text = mayBeOurs ? unlessGone(() => readNormalized(join(dist, path))) : undefined;
      if (expected === undefined) {
        if (text !== '' && isOurs(text)) removed.push(path);
        else if (roleOf(path)) foreign.push(path);
      } else {
        present.add(path);
        if (text !== expected) (isOurs(text) ? changed : blocked).push(path);
      }
    }
  };
  visit('');
  const added = [...files.keys()].filter((path) => !present.has(path));
  return { added, changed, removed, blocked, foreign };
}

/** A finding about a path below `dist/`. `predicate` is the rest of a sentence that starts with the path. */
export function distFinding(rule: InputRule, path: string, predicate: string, hint: string): Finding {
  const file = inDist(path);
  return inputFinding(rule, fileSubject(file, clusterOf(path)), { message: `${file} ${predicate}.`, hint });
}

export function blockedPathFindings({ blocked }: DistChanges): Finding[] {
  const predicate = 'is in the way: it is a link, or Stowage did not write it';
  return blocked.map((path) => distFinding('foreign-file', path, predicate, 'Move or delete it.'));
}

export function staleFindings(changes: DistChanges): Finding[] {
  const stale = (predicate: string) => (path: string) =>
    distFinding('stale-dist', path, predicate, 'Run `stowage synth` and commit the result.');
  return [
    ...changes.added.map(stale('is missing')),
    ...changes.changed.map(stale('is out of date')),
    ...changes.removed.map(stale('is no longer generated')),
    ...blockedPathFindings(changes),
  ];
}
