import { asAutoscaler } from '../../../core/kubernetes/autoscaler';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { reclaimOfReplicas } from './reclaim';

/** An autoscaler that may now take replicas from a StatefulSet whose claims go with them. */
export function onAutoscaler({ after }: Pair<Resource>, comparison: Comparison): Risk[] {
  const scaler = after && asAutoscaler(after.object);
  if (!scaler) return [];
  const isTarget = (one: Resource): boolean =>
    one.kind === 'StatefulSet' && one.name === scaler.statefulSet && one.namespace === after.namespace;
  const [old, fresh] = [comparison.before, comparison.after].map(({ workloads }) => workloads.find(isTarget));
  const set = fresh && asStatefulSet(fresh.object);
  if (!old || !set?.hasClaims || !set.deletesClaimsWhenScaled) return [];
  const floors = comparison.before.resources.flatMap(({ object, namespace }) => {
    const earlier = asAutoscaler(object);
    return earlier?.statefulSet === old.name && namespace === old.namespace ? earlier.floor : [];
  });
  const floor = floors.length > 0 ? Math.min(...floors) : (asStatefulSet(old.object)?.replicas ?? 0);
  if (scaler.floor >= floor) return [];
  return [
    {
      subject: after,
      states: [floor, scaler.floor],
      message: `${after.target} may scale ${old.target} from ${floor} down to ${scaler.floor} replicas, and the claim of each that goes is deleted. ${reclaimOfReplicas(old, comparison.before)}`,
      hint: 'Set whenScaled to Retain first, or keep the minimum at the number of replicas that hold data.',
    },
  ];
}
