import { posix } from 'node:path';
import { SKIP_MARKER } from '../../../core/argocd/names';
import { valueAt } from '../../../core/data';
import { InputError, Unfollowable } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import type { Resource } from '../../../core/model/resource';
import { linkTargets } from '../kustomize/places';
import { documentsIn, isMeantAsManifest } from '../manifests/documents';
import { directoryReads } from '../manifests/follow';
import { isBelow } from '../manifests/source-files';
import { BRANCHES, mentions, unreadOf, type Content, type FolderJob, type Part } from './part';
import { isSynced } from '../../../core/argocd/hooks';

const MANIFEST = /\.(ya?ml|json|jsonnet)$/;
const JSONNET = /\.(jsonnet|libsonnet)$/;

function readManifest({ snapshot, application }: FolderJob, path: string): Resource[] {
  if (JSONNET.test(path)) throw new Unfollowable(`${path} is Jsonnet, which Stowage does not run.`);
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
      throw new Unfollowable(`${path} is encrypted with SOPS, and Stowage has no key.`);
    // A file of another repository is no place to send the user to.
    const locate = snapshot.shown ? undefined : (): ReturnType<Resource['locate']> => application.locate([]);
    return found.filter(isSynced).map((resource) => (locate ? { ...resource, locate } : resource));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (text === undefined) throw new Unfollowable(`${path} cannot be read. ${error.message}`);
    if (!isMeantAsManifest(path, text)) return [];
    const message = `${path}${error.line ? `, line ${error.line}` : ''}: ${error.message}`;
    throw error.line === undefined ? new Unfollowable(message) : new InputError(message, error.hint);
  }
}

/** Plain manifests. */
export function directoryPart(job: FolderJob): Part {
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
      return { unread: [unreadOf(application, error, snapshot.shown && reads)] };
    }
  };
  return {
    reads: (path) =>
      isChosen(path) ||
      linked.includes(path) ||
      (hasJsonnet && (JSONNET.test(path) || isBelow(folder, path))),
    mayBranch: paths.some((path) => mentions(snapshot, path, BRANCHES)),
    load() {
      const contents = paths.map(contentOf);
      return Promise.resolve({
        resources: contents.flatMap(({ resources = [] }) => resources),
        unread: contents.flatMap(({ unread = [] }) => unread),
      });
    },
  };
}
