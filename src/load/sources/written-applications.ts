import { isArgocdObject } from '../../../core/argocd/application';
import { unique } from '../../../core/data';
import type { Resource } from '../../../core/model/resource';
import { isKustomization } from '../kustomize/listing';
import type { Snapshot } from '../tree/snapshot';
import { readManifest } from './directory';
import { valuesSuggestApplications } from './helm';
import { APPLICATION_KINDS, mentions, type ResolvedSource } from './resolved-source';
import { whyIncomplete } from './root-files';
import type { RootSet } from './root-set';

const RENAMES = /^name(Prefix|Suffix):/m;

/** Undefined if a file is broken, or if the clone lacks it. */
function resourcesOf(snapshot: Snapshot, files: readonly string[]): Resource[] | undefined {
  try {
    return files.flatMap((path) => readManifest(snapshot, path));
  } catch {
    return undefined;
  }
}

/**
 * The Applications, sets and projects that a kustomization lists, for a kustomization that cannot be built. They still run
 * in the cluster, and sync their own files. Undefined if the build would alter them or make others.
 */
export function writtenApplications(source: ResolvedSource, rootSet: RootSet): Resource[] | undefined {
  if (source.type !== 'kustomize' || source.folder === undefined) return undefined;
  if (source.releases?.some(({ values }) => valuesSuggestApplications(values))) return undefined;
  const snapshot = rootSet.tree();
  const inputs = snapshot.paths.filter(source.reads);
  const files = inputs.filter((path) => mentions(snapshot, path, APPLICATION_KINDS));
  // A kustomization that mentions the kind has it as the target of a patch or a replacement.
  const isAltered =
    files.some(isKustomization) ||
    inputs.some((path) => isKustomization(path) && mentions(snapshot, path, RENAMES));
  const written = resourcesOf(snapshot, files)?.filter(({ object }) => isArgocdObject(object));
  if (isAltered || written === undefined) return undefined;
  const hasPatches =
    written.some((resource) => whyIncomplete(resource, rootSet)) ||
    unique(written, ({ target }) => target).length < written.length;
  return hasPatches ? undefined : written;
}
