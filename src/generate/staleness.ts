import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { codeOf } from '../../core/errors';
import { fileSubject, inputFinding, type Finding } from '../../core/finding';
import { LIMITS } from '../../core/limits';
import { clusterOf, DIST, HEADER, inDist, roleOf } from './files';

/** How `dist/` differs from a synthesis. Paths are below `dist/`. */
export interface DistChanges {
  readonly added: readonly string[];
  readonly changed: readonly string[];
  /** Generated files that the input no longer asks for. */
  readonly removed: readonly string[];
  /** What Stowage did not write, where it has to write. */
  readonly blocked: readonly string[];
  /** Other files that it did not write, and that Argo CD syncs all the same. */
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

/** A checkout with Windows line ends holds the same manifests. */
function readManifest(path: string): string | undefined {
  if (lstatSync(path).size > 4 * LIMITS.objectBytes) return undefined;
  return readFileSync(path, 'utf8')
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n');
}

/** An empty file has nothing to lose, and a merge conflict can start above the header. */
function isOurs(text: string | undefined): boolean {
  return text !== undefined && (text === '' || text.replace(/^<{7}.*\n/, '').startsWith(HEADER));
}

/** Reads `dist/` and follows no link in it. */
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
  const visit = (folder: string, depth: number): void => {
    for (const entry of unlessGone(() => readdirSync(join(dist, folder), { withFileTypes: true })) ?? []) {
      const path = folder + entry.name;
      if (depth === 0 && (path.startsWith('.') || (only && !only.includes(path)))) continue;
      const expected = files.get(path);
      if (entry.isDirectory() && expected === undefined) {
        visit(`${path}/`, depth + 1);
        continue;
      }
      if (folders.has(path)) blocked.push(path);
      const text =
        depth === (folder.split('/')[1] === 'manifests' ? 3 : 2) &&
        entry.isFile() &&
        /\/[^/.][^/]*\.yaml$/.test(path)
          ? unlessGone(() => readManifest(join(dist, path)))
          : undefined;
      if (expected === undefined) {
        if (text !== '' && isOurs(text)) removed.push(path);
        else if (roleOf(path)) foreign.push(path);
      } else {
        present.add(path);
        if (text !== expected) (isOurs(text) ? changed : blocked).push(path);
      }
    }
  };
  visit('', 0);
  return {
    added: [...files.keys()].filter((path) => !present.has(path)),
    changed,
    removed,
    blocked,
    foreign,
  };
}

function fileFinding(
  rule: 'foreign-file' | 'stale-dist',
  path: string,
  message: string,
  hint: string,
): Finding {
  return inputFinding(rule, fileSubject(inDist(path), clusterOf(path)), {
    message: `${inDist(path)} ${message}`,
    hint,
  });
}

export function blockedFindings({ blocked }: DistChanges): Finding[] {
  const message = 'is in the way: it is a link, or Stowage did not write it.';
  return blocked.map((path) => fileFinding('foreign-file', path, message, 'Move or delete it.'));
}

export function staleFindings(changes: DistChanges): Finding[] {
  const stale = (message: string) => (path: string) =>
    fileFinding('stale-dist', path, message, 'Run `stowage synth` and commit the result.');
  return [
    ...changes.added.map(stale('is missing.')),
    ...changes.changed.map(stale('is out of date.')),
    ...changes.removed.map(stale('is no longer generated.')),
    ...blockedFindings(changes),
  ];
}
