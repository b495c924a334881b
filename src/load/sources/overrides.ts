import { asSource, type Source } from '../../../core/argocd/application';
import { getOwn, isMap, put, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { WrittenNode } from '../manifests/documents';
import { pathIn, readMapFile } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';

/** The files beside a source that change it, in the order in which Argo CD applies them. */
export function overrideFiles(folder: string, application: string): string[] {
  return ['.argocd-source.yaml', `.argocd-source-${application}.yaml`].map((name) => pathIn(folder, name));
}

/** A JSON merge patch. */
function patched(lower: unknown, upper: unknown): unknown {
  if (!isMap(upper)) return upper;
  const result: Record<string, unknown> = isMap(lower) ? { ...lower } : {};
  for (const [key, value] of Object.entries(upper)) {
    if (value === null) Reflect.deleteProperty(result, key);
    else put(result, key, patched(getOwn(result, key), value));
  }
  return result;
}

function readOverride(snapshot: Snapshot, path: string): ReturnType<typeof readMapFile> {
  try {
    return readMapFile(snapshot, path);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`, error.hint) : error;
  }
}

/** Applies the override files that exist. They cannot change where the source comes from. Throws an InputError. */
export function withOverrides(
  source: Source,
  snapshot: Snapshot,
  paths: readonly string[],
): { readonly source: Source; readonly overrides: readonly WrittenNode[] } {
  const files = paths.filter((path) => snapshot.has(path)).map((path) => readOverride(snapshot, path));
  if (files.length === 0) return { source, overrides: [] };
  const { repoURL, targetRevision, chart, path } = source.written;
  const merged = files.reduce((lower, { data }) => patched(lower, data) as Data, source.written);
  return {
    source: asSource({ ...merged, repoURL, targetRevision, chart, path }, source.at),
    overrides: snapshot.shown ? files.toReversed() : [],
  };
}
