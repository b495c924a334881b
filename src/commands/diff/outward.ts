import { posix } from 'node:path';
import type { Settings } from '../../../charts/props/settings';
import { isArgocd } from '../../../core/argocd/application';
import type { Cluster } from '../../../core/model/cluster';
import { isApplication, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { setReads } from '../../load/appsets/expand';
import { DIST } from '../../generate/files';
import { pathsReadThrough, repoKey } from '../../load/manifests/checkout';
import { isWritten } from '../../load/manifests/documents';
import { isBelow, pathIn } from '../../load/manifests/source-files';

function readsOf(resource: Resource, { repo }: Settings): UncheckedInput['reads'] {
  if (isArgocd(resource.object, 'ApplicationSet')) return (path) => setReads(resource.object, path);
  const sources = isApplication(resource) && !resource.component ? resource.sources : [];
  const folders = sources
    .filter(({ repoURL }) => repoKey(repoURL) === repoKey(repo.url))
    .flatMap((source) => pathsReadThrough(source, sources).map((path) => pathIn(path)))
    .filter((folder) => !`/${folder}/`.includes(`/${DIST}/`));
  return folders.length > 0 ? (path) => folders.some((folder) => isBelow(folder, path)) : undefined;
}

/** An Application or a set that people add to `dist/` may lead to other files of the repository, which only `roots` follows. */
export function withOutwardSources(cluster: Cluster, settings: Settings): Cluster {
  const isFollowed = (file: string): boolean =>
    settings.roots?.some((root) => isBelow(pathIn(root), posix.normalize(file))) ?? false;
  const unread = cluster.written.filter(isWritten).flatMap((subject) => {
    const reads = isFollowed(subject.file) ? undefined : readsOf(subject, settings);
    return reads
      ? {
          subject,
          reads,
          reason: `It reads files outside ${DIST}/. To have them followed, add ${subject.file} to roots.`,
        }
      : [];
  });
  return unread.length > 0
    ? cluster.with({ uncheckedInputs: [...cluster.uncheckedInputs, ...unread] })
    : cluster;
}
