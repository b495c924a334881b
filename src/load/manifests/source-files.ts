import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Source } from '../../../core/argocd/application';
import type { ArgocdSettings } from '../../../core/argocd/settings';
import { withVariables } from '../../../core/argocd/variables';
import { compareText, type Data } from '../../../core/data';
import type { ClusterFacts } from '../../../core/model/facts';
import type { ApplicationResource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import type { Place, Snapshot } from '../tree/snapshot';
import { toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import type { WrittenNode } from './documents';

export interface SourceContext {
  readonly application: ApplicationResource;
  readonly source: Source;
  /** The files of the repository that a source of the Application refers to, if they are available. */
  readonly snapshotOf?: (source: Source) => Snapshot | undefined;
  /** The values files that have been downloaded, by their URLs. */
  readonly fetchedFiles?: ReadonlyMap<string, Place>;
  /** The `.argocd-source` files that were merged into the source, in reverse order. */
  readonly overrides?: readonly WrittenNode[];
  /** Argo CD's version decides how values files are read. */
  readonly loader?: {
    readonly rootSet: { readonly facts: ClusterFacts };
    settingsOf(application: ApplicationResource): ArgocdSettings;
  };
}

export const argocdVersionOf = ({ loader, application }: SourceContext): string | undefined =>
  loader?.settingsOf(application).version ?? loader?.rootSet.facts.argocd.version;

/** Joins a path to the top of a repository, as Argo CD does. A result that leaves the repository starts with `..`. */
export const pathIn = (...parts: string[]): string => posix.join('.', ...parts).replace(/\/$/, '');

export const isBelow = (folder: string, path: string): boolean =>
  folder === '.' || (path.startsWith(folder) && (path[folder.length] ?? '/') === '/');

/** Makes a test for whether a path is one of these, or lies below one. */
export const isBelowAny = once((paths: readonly string[]): ((path: string) => boolean) => {
  const known = new Set(paths);
  if (known.has('.')) return () => true;
  return (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
      if (known.has(path.slice(0, end))) return true;
    return false;
  };
});

/** Reads a YAML file that holds one map. Throws an InputError. */
export function readMapFile(snapshot: Snapshot, path: string): WrittenNode & { readonly data: Data } {
  const text = snapshot.read(path);
  const node = parseMap(text, { lenient: true });
  return { file: snapshot.shown?.(path) ?? path, text, node, data: toData(node) as Data };
}

/** The helm-secrets plugin decrypts a `secrets://` file, and passes it on unchanged if it is not encrypted. */
export const withoutSecretsScheme = (file: string): string =>
  file.replace(/^secrets(\+[\w-]+)?:\/\/(.*\?)?/, '');

/** Finds an entry of `valueFiles`. Undefined if its URL or its repository is not available. */
export function findValuesFile(entry: string, context: SourceContext): Place | undefined {
  const { application, source, snapshotOf } = context;
  const file = withoutSecretsScheme(entry);
  const [, ref, belowRef = ''] = /^\$([^/]+)\/(.*)$/.exec(file) ?? [];
  const refSource = application.sources.find((other) => other.ref === ref);
  if (!refSource && (file.includes('://') || source.path === undefined || source.chart))
    return context.fetchedFiles?.get(file);
  const snapshot = snapshotOf?.(refSource ?? source);
  const path = withVariables(refSource ? belowRef : file, application, source);
  const folder = refSource || path.startsWith('/') ? '' : source.path;
  return snapshot && { snapshot, path: pathIn(folder ?? '', path) };
}

export const isValuesGlob = (entry: string): boolean => /[*?[]/.test(entry) && !entry.includes('://');

/** A folder's files come before those of its subfolders. */
const inFolderOrder = (a: string, b: string): number =>
  compareText(posix.dirname(a).replaceAll('/', '\0'), posix.dirname(b).replaceAll('/', '\0')) ||
  compareText(a, b);

/**
 * Expands the globs in `valueFiles`, as Argo CD does from 3.4 on. A file that also has an entry of its own keeps the
 * position of that entry. A glob stays as it is if it matches none of the files that `filesBelow` knows.
 */
export function expandValueFiles(
  entries: readonly string[],
  filesBelow: (folder: string) => readonly string[],
): string[] {
  const placed = new Set(
    entries.filter((entry) => !isValuesGlob(entry)).map((entry) => posix.normalize(entry)),
  );
  return entries.flatMap((entry) => {
    if (!isValuesGlob(entry)) return entry;
    const pattern = posix.normalize(entry);
    const isMatch = picomatch(pattern, { dot: true, noextglob: true, posix: true });
    const matches = filesBelow(picomatch.scan(pattern).base).filter((file) => isMatch(file));
    const added = matches.filter((file) => !placed.has(file)).sort(inFolderOrder);
    for (const file of added) placed.add(file);
    return matches.length === 0 ? entry : added;
  });
}
