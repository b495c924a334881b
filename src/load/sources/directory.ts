import type { Source } from '../../../core/argocd/application';
import { isSynced } from '../../../core/argocd/hooks';
import { SKIP_MARKER } from '../../../core/argocd/names';
import { textsAt, valueAt } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { matchesGlob } from '../../../core/glob';
import { GeneratedNames } from '../../../core/kubernetes/generated-name';
import { LIMITS } from '../../../core/limits';
import type { Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { errorInFile, isFolder, linkTargets } from '../kustomize/places';
import { isMeantAsManifest } from '../manifests/documents';
import { isBelow, pathIn } from '../manifests/source-files';
import { syncedDocumentsIn } from '../manifests/synced-documents';
import type { Snapshot } from '../tree/snapshot';
import { referencedFiles } from './referenced-files';
import {
  encryptedClusterSecrets,
  mayDeclareApplications,
  uncheckedInputOf,
  type FolderRequest,
  type ResolvedSource,
} from './resolved-source';

const MANIFEST = /\.(ya?ml|json|jsonnet)$/;
const JSONNET = /\.(jsonnet|libsonnet)$/;

function directoryReads({ directory: { recurse, include, exclude } }: Source, inner: string): boolean {
  if (!recurse && inner.includes('/')) return false;
  return (include === '' || matchesGlob(include, inner)) && !matchesGlob(exclude, inner);
}

interface Manifest {
  readonly resources: readonly Resource[];
  /** Why Argo CD refuses one of the file's documents. */
  readonly refusal?: Error;
}

/** Throws an InputError where Argo CD would fail too, and an UncheckedError where only Stowage cannot read the file. */
export function readManifest(snapshot: Snapshot, path: string): readonly Resource[] {
  const { resources, refusal } = readDocuments(snapshot, path);
  if (refusal) throw refusal;
  return resources;
}

function readDocuments(snapshot: Snapshot, path: string, names?: GeneratedNames): Manifest {
  if (JSONNET.test(path)) throw new UncheckedError(`${path} is Jsonnet, which Stowage does not run.`);
  let text: string | undefined;
  try {
    text = snapshot.read(path, LIMITS.manifestBytes);
    if (text.includes(SKIP_MARKER)) return { resources: [] };
    const file = snapshot.shown?.(path) ?? path;
    const { resources, refusal } = syncedDocumentsIn(text, file, names);
    if (resources.some(({ object }) => valueAt(object, 'sops.mac') !== undefined))
      throw new UncheckedError(`${path} is encrypted with SOPS, and Stowage has no key.`);
    return { resources, refusal: refusal && errorInFile(path, refusal) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (text === undefined) throw new UncheckedError(`${path} cannot be read. ${error.message}`);
    if (!isMeantAsManifest(path, text)) return { resources: [] };
    throw errorInFile(path, error);
  }
}

export function directorySource(request: FolderRequest): ResolvedSource {
  const { snapshot, folder, source, application, loader } = request;
  const isSelected = (path: string): boolean =>
    MANIFEST.test(path) &&
    isBelow(folder, path) &&
    directoryReads(source, folder === '.' ? path : path.slice(folder.length + 1));
  // Argo CD passes over a link that leads nowhere, or to a folder.
  const isFile = (path: string): boolean =>
    snapshot.entryAt(path) !== 'link' || (snapshot.has(path) && !isFolder({ snapshot, path }));
  const paths = snapshot.below(folder).filter((path) => isSelected(path) && isFile(path));
  const linked = linkTargets({ snapshot, path: folder });

  const libs = textsAt(source.written, 'directory.jsonnet.libs').map((path) => pathIn(path));
  let imported: ReadonlySet<string> | undefined;
  const mayBeImported = (path: string): boolean =>
    (imported ??= referencedFiles(snapshot, [folder, ...libs], libs)).has(path);
  const hasJsonnet = paths.some((path) => JSONNET.test(path));

  const resourcesOf = (path: string, parse: () => readonly Resource[]): readonly Resource[] => {
    if (snapshot.shown) return loader.rootSet.sourceMap?.resourcesOf(path, parse) ?? parse();
    // The user cannot open a file of another repository, so findings point at the Application.
    return parse().map((resource) => ({ ...resource, locate: () => application.locate([]) }));
  };
  return {
    type: 'directory',
    reads: (path) => isSelected(path) || linked.includes(path) || (hasJsonnet && mayBeImported(path)),
    mayHoldApplications: mayDeclareApplications(snapshot, paths),
    load() {
      const uncheckedInputs: UncheckedInput[] = [];
      const names = new GeneratedNames();
      const parse = (path: string): readonly Resource[] => {
        const { resources, refusal } = readDocuments(snapshot, path, names);
        const reads = snapshot.shown && ((file: string): boolean => file === path);
        if (refusal) {
          const input = uncheckedInputOf(application, refusal, reads);
          uncheckedInputs.push({ ...input, isSelfContained: true, mayReadAnyFile: false });
        }
        return resources;
      };
      const resources = paths.flatMap((path) => {
        try {
          return resourcesOf(path, () => parse(path)).filter(isSynced);
        } catch (error) {
          const reads = (file: string): boolean =>
            file === path || (JSONNET.test(path) && mayBeImported(file));
          const input = uncheckedInputOf(application, error, snapshot.shown && reads);
          uncheckedInputs.push(JSONNET.test(path) ? { ...input, mayReadAnyFile: true } : input);
          return [];
        }
      });
      const clusterSecrets = uncheckedInputs.length > 0 ? encryptedClusterSecrets(snapshot, paths) : [];
      return Promise.resolve({ resources, uncheckedInputs, clusterSecrets });
    },
  };
}
