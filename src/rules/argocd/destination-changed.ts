import { IN_CLUSTER, isLocal } from '../../../core/argocd/names';
import type { Cluster } from '../../../core/model/cluster';
import { describeOutcome } from '../../../core/fate/outcome';
import { fateWhenPruned } from '../../../core/fate/removing';
import { isApplication, type ApplicationResource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { syncsData } from '../data/data-at-risk';

const clusterOf = ({ destination }: ApplicationResource): string | undefined =>
  isLocal(destination) ? IN_CLUSTER.name : (destination.name ?? destination.server);

/** Whether the move may strand data that no object of the comparison shows. */
function leavesData(before: ApplicationResource, after: ApplicationResource, cluster: Cluster): boolean {
  if (clusterOf(before) !== clusterOf(after)) return cluster.isComplete || syncsData(before, cluster);
  // A driver makes claims and needs Secrets that are not in Git. Of a whole cluster, any chart may be one.
  const hasChart = cluster.releases.some(({ target }) => target === before.target);
  return cluster.isComplete && hasChart && before.destinationNamespace !== after.destinationNamespace;
}

export const destinationChanged: Rule = {
  id: 'destination-changed',
  stage: 'diff',
  severity: 'error',
  why: 'The Application moves to another namespace or cluster. What it made in the old one is pruned or orphaned.',
  fix: 'Add a new component or cluster, and retire the old one when its volumes are gone.',
  change: (comparison) =>
    comparison.inBoth(isApplication).flatMap(({ before, after }) => {
      if (!leavesData(before, after, comparison.before)) return [];
      const old = { cluster: clusterOf(before), namespace: before.destinationNamespace };
      const fresh = { cluster: clusterOf(after), namespace: after.destinationNamespace };
      // A claim stands for all that it has there, since its chart may not be rendered.
      const object = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: '' } };
      const outcome = describeOutcome(
        fateWhenPruned({ object, namespace: old.namespace, owner: before }, after, comparison.transition),
      );
      return {
        subject: after,
        states: [old, fresh],
        at: ['namespace'],
        message:
          old.cluster === fresh.cluster
            ? `The namespace changes from ${old.namespace} to ${fresh.namespace}. What ${after.target} has in ${old.namespace}, claims included, ${outcome}. Secrets made by hand do not follow.`
            : `The destination changes from ${old.cluster} to ${fresh.cluster}. Unless that is the same cluster, all in the old one ${outcome}.`,
        hint: 'Add a new component or cluster, and retire the old one when its volumes are gone.',
      };
    }),
};
