import { firstMerge } from '../../../core/advice';
import { TRACKING_ID } from '../../../core/argocd/tracking';
import { mapAt, textAt } from '../../../core/data';
import { fate } from '../../../core/fate';
import { describeOutcome } from '../../../core/fate/outcome';
import type { Pair } from '../../../core/fate/transition';
import { withoutLine } from '../../../core/finding';
import { KINDS, targetOf } from '../../../core/kubernetes/object';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, type Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';

/**
 * Argo CD does not track a namespace that CreateNamespace makes, and so never deletes it. It does if
 * `managedNamespaceMetadata` gives the namespace the Application's tracking annotation.
 */
export function deletedManagedNamespace({ before }: Pair<Resource>, comparison: Comparison): Risk | [] {
  if (!before || !isApplication(before)) return [];
  const name = before.destinationNamespace;
  const metadata = mapAt(before.object, 'spec.syncPolicy.managedNamespaceMetadata');
  const trackedBy = textAt(metadata, ['annotations', TRACKING_ID])?.split(':')[0]?.split('_').at(-1);
  if (trackedBy !== before.name || comparison.transition.find(KINDS.namespace, name)) return [];
  const object = { apiVersion: 'v1', kind: 'Namespace', metadata: { ...metadata, name } };
  const outcome = fate({ before: { object, owner: before } }, comparison.transition);
  if (outcome?.fate !== 'deleted') return [];
  return {
    subject: withoutLine({ cluster: before.cluster, target: targetOf(object) }),
    states: [outcome.cause, before.target],
    message: `${before.target} tracks Namespace/${name} through managedNamespaceMetadata. The namespace ${describeOutcome(outcome)}. Every claim in it goes with it.`,
    hint: `Keep it until it is empty, or ${firstMerge('adds the annotation argocd.argoproj.io/sync-options: Prune=false,Delete=false to managedNamespaceMetadata')}.`,
  };
}
