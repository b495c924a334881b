import { IN_CLUSTER, isLocal } from '../../../core/argocd/names';
import { sameData } from '../../../core/data';
import { describeOutcome } from '../../../core/fate/outcome';
import { pruning } from '../../../core/fate/removing';
import { isApplication, type ApplicationResource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { syncsData } from '../data/data-at-risk';

/** The namespace of a folder's Application only follows from its objects. */
function placeOf({ target, destination, destinationNamespace }: ApplicationResource): {
  cluster?: string;
  namespace?: string;
} {
  return {
    cluster: isLocal(destination) ? IN_CLUSTER.name : (destination.name ?? destination.server),
    namespace: target.startsWith('Application/storage-') ? undefined : destinationNamespace || undefined,
  };
}

export const destinationChanged: Rule = {
  id: 'destination-changed',
  stage: 'diff',
  severity: 'error',
  why: 'The Application moves to another namespace or cluster. What it made in the old one is pruned or orphaned.',
  fix: 'Add a new component or cluster, and retire the old one when its volumes are gone.',
  change: (comparison) =>
    comparison.inBoth(isApplication).flatMap(({ before, after }) => {
      const [old, fresh] = [placeOf(before), placeOf(after)];
      // In somebody's repository, the objects themselves show what a new namespace does.
      const leavesData =
        !after.folder && old.cluster !== fresh.cluster && syncsData(before, comparison.before);
      if (sameData(old, fresh) || (after.folder !== 'apps' && !leavesData)) return [];
      // A claim stands for all that it has there, since its chart may not be rendered.
      const object = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: '' } };
      const outcome = describeOutcome(
        pruning({ object, namespace: old.namespace, owner: before }, after, comparison.transition),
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
