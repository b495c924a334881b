import { posix } from 'node:path';
import { SKIP_MARKER } from '../../../core/argocd/names';
import { valueAt } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import type { Resource } from '../../../core/model/resource';
import { linkTargets } from '../kustomize/places';
import { documentsIn, isMeantAsManifest } from '../manifests/documents';
import { directoryReads } from '../manifests/follow';
import { isBelow } from '../manifests/source-files';
import {
  APPLICATION_KINDS,
  mentions,
  uncheckedInputOf,
  type Content,
  type FolderJob,
  type ResolvedSource,
} from './resolved-source';
import { isSynced } from '../../../core/argocd/hooks';

const MANIFEST = /\.(ya?ml|json|jsonnet)$/;
const JSONNET = /\.(jsonnet|libsonnet)$/;

function readManifest({ snapshot, application }: FolderJob, path: string): Resource[] {
  if (JSONNET.test(path)) throw new UncheckedError(`${path} is Jsonnet, which Stowage does not run.`);
  let text: string | undefined;
  try {
    text = snapshot.read(path, LIMITS.manifestBytes);
    if (text.includes(SKIP_MARKER)) return [];
    const { resources: found, listLine } = documentsIn(text, snapshot.shown?.(path) ?? path, {
      allowDuplicateKeys: true,
    });
    if (listLine !== undefined)
      throw new InputError(
        'Argo CD reads no bare list.',
        'Put the objects into `kind: List`, or exclude the file.',
        listLine,
      );
    if (found.some(({ object }) => valueAt(object, 'sops.mac') !== undefined))
      throw new UncheckedError(`${path} is encrypted with SOPS, and Stowage has no key.`);
    // A file of another repository is no place to send the user to.
    const locate = snapshot.shown ? undefined : (): ReturnType<Resource['locate']> => application.locate([]);
    return found.filter(isSynced).map((resource) => (locate ? { ...resource, locate } : resource));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (text === undefined) throw new UncheckedError(`${path} cannot be read. ${error.message}`);
    if (!isMeantAsManifest(path, text)) return [];
    const message = `${path}${error.line ? `, line ${error.line}` : ''}: ${error.message}`;
    throw error.line === undefined ? new UncheckedError(message) : new InputError(message, error.hint);
  }
}

/** Plain manifests. */
export function directoryPart(job: FolderJob): ResolvedSource {
  const { snapshot, folder, source, application } = job;
  const isChosen = (path: string): boolean =>
    MANIFEST.test(path) &&
    isBelow(folder, path) &&
    directoryReads(source, posix.relative(`/${folder}`, `/${path}`));
  const paths = snapshot.below(folder).filter(isChosen);
  const linked = linkTargets({ snapshot, path: folder });
  const hasJsonnet = paths.some((path) => JSONNET.test(path));
  const contentOf = (path: string): Content => {
    try {
      return { resources: readManifest(job, path) };
    } catch (error) {
      // Jsonnet may import any file.
      const reads = (one: string): boolean =>
        one === path || (JSONNET.test(path) && (JSONNET.test(one) || isBelow(folder, one)));
      return { uncheckedInputs: [uncheckedInputOf(application, error, snapshot.shown && reads)] };
    }
  };
  return {
    reads: (path) =>
      isChosen(path) ||
      linked.includes(path) ||
      (hasJsonnet && (JSONNET.test(path) || isBelow(folder, path))),
    mayHoldApplications: paths.some((path) => mentions(snapshot, path, APPLICATION_KINDS)),
    load() {
      const contents = paths.map(contentOf);
      return Promise.resolve({
        resources: contents.flatMap(({ resources = [] }) => resources),
        uncheckedInputs: contents.flatMap(({ uncheckedInputs = [] }) => uncheckedInputs),
      });
    },
  };
}
