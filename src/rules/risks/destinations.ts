import { isLocal } from '../../../core/argocd/names';
import { sameData, textAt } from '../../../core/data';
import { asApplication } from '../../../core/argocd/application';
import type { Finding } from '../../../core/finding';
import { withoutUrlCredentials } from '../../../core/secrets';
import { describeOutcome } from '../../../core/fate/outcome';
import { inBoth } from '../../../core/fate/transition';
import { pruning } from '../../../core/fate/removing';
import type { ClusterPairs } from '../../../core/comparison';
import { risk } from './risk';

export function changedDestinations({ objects, transition }: ClusterPairs): Finding[] {
  return inBoth(objects).flatMap(({ before, after }) => {
    if (after.object.kind !== 'Application' || after.folder !== 'apps') return [];
    const [old, fresh] = [before, after].map(({ object }) => {
      const destination = asApplication(object).destination;
      // The namespace of a folder's Application only follows from its objects.
      const namespace = after.target.startsWith('Application/storage-')
        ? undefined
        : textAt(object, 'spec.destination.namespace');
      return {
        cluster: isLocal(destination) ? 'in-cluster' : (destination.name ?? destination.server),
        namespace,
      };
    });
    if (!old || !fresh || sameData(old, fresh)) return [];
    // A claim stands for all that it has there, since its chart may not be rendered.
    const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: '' } };
    const outcome = describeOutcome(
      pruning({ object: claim, namespace: old.namespace, owner: before }, after, transition),
    );
    const message =
      old.cluster === fresh.cluster
        ? `The namespace changes from ${old.namespace} to ${fresh.namespace}. What ${after.target} has in ${old.namespace}, claims included, ${outcome}. Secrets made by hand do not follow.`
        : `The destination changes from ${old.cluster} to ${fresh.cluster}. Unless that is the same cluster, all in the old one ${outcome}.`;
    return risk('destination-changed', after, [old, fresh], {
      at: ['namespace'],
      message,
      hint: 'Add a new component or cluster, and retire the old one when its volumes are gone.',
    });
  });
}

export function movedRoot({ objects }: ClusterPairs): Finding[] {
  const paths = [
    'spec.source.repoURL',
    'spec.source.path',
    'spec.source.targetRevision',
    'metadata.namespace',
    'metadata.name',
  ];
  const roots = inBoth(objects).filter(
    ({ after }) => after.folder === 'root' && after.object.kind === 'Application',
  );
  return roots.flatMap(({ before, after }) => {
    const moved = paths.filter((path) => textAt(before.object, path) !== textAt(after.object, path));
    if (moved.length === 0) return [];
    const [old, fresh] = [before, after].map(({ object }) =>
      moved.map((path) => withoutUrlCredentials(textAt(object, path) ?? '')).join(', '),
    );
    const message = `The root moves from ${old} to ${fresh}. The one in the cluster may not follow by itself, and would then fail to sync.`;
    return risk('needs-apply', after, [old, fresh], {
      message,
      hint: 'After the merge, run `stowage apply` for the cluster.',
    });
  });
}
