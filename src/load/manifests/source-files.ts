import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Source } from '../../../core/argocd/application';
import { withVariables } from '../../../core/argocd/variables';
import { compareText, unique } from '../../../core/data';
import type { ApplicationResource } from '../../../core/model/resource';
import type { Snapshot } from '../tree/snapshot';
import type { Node } from '../yaml/nodes';

/** A part of a file that is written like a source. */
export interface WrittenSource {
  readonly file: string;
  readonly text: string;
  readonly node: Node;
}

/** What a source can read beyond its Application. */
export interface SourceFiles {
  /** The repository of one of the Application's sources, where it is at hand. */
  snapshotOf(source: Source): Snapshot | undefined;

  /** The `.argocd-source` files that were merged into the source, the last one first. */
  readonly overrides?: readonly WrittenSource[];
}

export const NO_FILES: SourceFiles = { snapshotOf: () => undefined };

/** A path as Argo CD joins it to the top of a repository. One that leads out starts with `..`. */
export const pathIn = (...parts: string[]): string => posix.join('.', ...parts).replace(/\/$/, '');

export const isBelow = (folder: string, path: string): boolean =>
  folder === '.' || (path.startsWith(folder) && (path[folder.length] ?? '/') === '/');

/** The helm-secrets plugin decrypts such a file, and passes one that is not encrypted as it is. */
export const withoutSecretsScheme = (file: string): string =>
  file.replace(/^secrets(\+[\w-]+)?:\/\/(.*\?)?/, '');

/** Through which source, and at which path of its repository, a values file is read. Undefined for a URL. */
export function placeOfValues(
  given: string,
  application: ApplicationResource,
  source: Source,
): { readonly lender: Source; readonly path: string } | undefined {
  const file = withoutSecretsScheme(given);
  const [, ref, rest = ''] = /^\$([^/]+)\/(.*)$/.exec(file) ?? [];
  const lender = ref === undefined ? undefined : application.sources.find((one) => one.ref === ref);
  if (lender) return { lender, path: pathIn(withVariables(rest, application, source)) };
  if (file.includes('://') || source.path === undefined || source.chart !== '') return undefined;
  const filled = withVariables(file, application, source);
  return { lender: source, path: pathIn(filled.startsWith('/') ? '' : source.path, filled) };
}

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
