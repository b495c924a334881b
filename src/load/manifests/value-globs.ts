import { posix } from 'node:path';
import picomatch from 'picomatch';
import { compareText, unique } from '../../../core/data';

export const isGlob = (entry: string): boolean => /[*?[]/.test(entry) && !entry.includes('://');

/** The folder that holds all that a pattern can match. */
const folderOfGlob = (pattern: string): string => picomatch.scan(pattern).base;

/** A folder's files come before those of its subfolders. */
const inFolderOrder = (a: string, b: string): number =>
  compareText(posix.dirname(a).replaceAll('/', '\0'), posix.dirname(b).replaceAll('/', '\0')) ||
  compareText(a, b);

/**
 * The entries of `valueFiles` with their globs expanded, as Argo CD does from 3.4 on. A file that is also named by
 * itself counts at that place. A glob stays as it is when it matches nothing, or when `filesBelow` cannot tell.
 */
export function expandValueFiles(
  entries: readonly string[],
  filesBelow: (folder: string) => readonly string[],
): string[] {
  const named = entries.filter((entry) => !isGlob(entry)).map((entry) => posix.normalize(entry));
  const expanded = entries.flatMap((entry) => {
    if (!isGlob(entry)) return entry;
    const pattern = posix.normalize(entry);
    const isMatch = picomatch(pattern, { dot: true, noextglob: true, posix: true });
    const found = filesBelow(folderOfGlob(pattern)).filter((file) => isMatch(file));
    return found.length === 0 ? entry : found.filter((file) => !named.includes(file)).sort(inFolderOrder);
  });
  return unique(expanded);
}
