import { firstMerge } from '../../../core/advice';
import { valueAt } from '../../../core/data';
import { asAutoscaler, asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { reclaimOfReplicas } from './reclaim';

/** Each autoscaler with the fewest replicas that it allows, by the namespace and name of its StatefulSet. */
const autoscalersOf = once(({ resources }: Cluster) => {
  const autoscalers = new Map<string, { subject: Resource; floor: number }>();
  for (const subject of resources) {
    const scaler = asAutoscaler(subject.object);
    if (scaler)
      autoscalers.set(`${subject.namespace}/${scaler.statefulSet}`, { subject, floor: scaler.floor });
  }
  return autoscalers;
});

/**
 * Finds a StatefulSet that deletes the claims of its replicas when it scales down, and that may now get fewer replicas
 * because an autoscaler is added, changed, or replaced by a fixed number.
 */
export function lowerAutoscaling(after: Resource, comparison: Comparison): Risk | [] {
  const set = asStatefulSet(after.object);
  const before = set?.hasClaims && set.deletesClaimsWhenScaled && comparison.transition.pairOf(after)?.before;
  if (!before) return [];
  const oldScaler = autoscalersOf(comparison.before).get(`${before.namespace}/${before.name}`);
  const newScaler = autoscalersOf(comparison.after).get(`${before.namespace}/${before.name}`);
  if (!oldScaler && !newScaler) return [];
  const [oldReplicas, newReplicas] = [before, after].map(({ object }) => valueAt(object, 'spec.replicas'));
  const setsReplicas = newReplicas !== undefined && (newReplicas !== oldReplicas || !newScaler);
  const oldFloor = oldScaler?.floor ?? asStatefulSet(before.object)?.replicas ?? 0;
  const limits = [newScaler, setsReplicas ? { subject: after, floor: set.replicas } : undefined];
  const lower = limits.find((limit) => limit && limit.floor < oldFloor);
  if (!lower) return [];
  const message = `${before.target} had at least ${oldFloor} replicas, and may now be scaled down to ${lower.floor}. The claim of each that goes is deleted. ${reclaimOfReplicas(before, comparison.before)}`;
  const hint = `Keep the number of replicas that hold data, or ${firstMerge('sets whenScaled to Retain')}.`;
  return { subject: lower.subject, states: [oldFloor, lower.floor], message, hint };
}
