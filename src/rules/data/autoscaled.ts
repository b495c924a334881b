import { firstMerge } from '../../../core/advice';
import { valueAt } from '../../../core/data';
import { asAutoscaler, asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { reclaimOfReplicas } from './reclaim';

/** What may set the replicas of a StatefulSet, and to how few. */
interface Floor {
  readonly subject: Resource;
  readonly floor: number;
}

const autoscalersOf = once(
  ({ resources }: Cluster): ReadonlyMap<string, Floor> =>
    new Map(
      resources.flatMap((subject) => {
        const scaler = asAutoscaler(subject.object);
        return scaler
          ? [[`${subject.namespace}/${scaler.statefulSet}`, { subject, floor: scaler.floor }] as const]
          : [];
      }),
    ),
);

/** A StatefulSet whose claims go with its replicas may get fewer, as an autoscaler comes, changes or gives way to a number. */
export function onAutoscaled(statefulSet: Resource, { before, after, transition }: Comparison): Risk[] {
  const set = asStatefulSet(statefulSet.object);
  const old =
    set?.hasClaims && set.deletesClaimsWhenScaled ? transition.pairOf(statefulSet)?.before : undefined;
  if (!set || !old) return [];
  const [was, is] = [before, after].map((cluster) =>
    autoscalersOf(cluster).get(`${old.namespace}/${old.name}`),
  );
  if (!was && !is) return [];
  const [stated, restated] = [old, statefulSet].map(({ object }) => valueAt(object, 'spec.replicas'));
  const isApplied = restated !== undefined && (restated !== stated || !is);
  const from = was?.floor ?? asStatefulSet(old.object)?.replicas ?? 0;
  const lower = [is, isApplied ? { subject: statefulSet, floor: set.replicas } : undefined].find(
    (floor) => floor && floor.floor < from,
  );
  if (!lower) return [];
  return [
    {
      subject: lower.subject,
      states: [from, lower.floor],
      message: `${old.target} had at least ${from} replicas, and may now be scaled down to ${lower.floor}. The claim of each that goes is deleted. ${reclaimOfReplicas(old, before)}`,
      hint: `Keep the number of replicas that hold data, or ${firstMerge('sets whenScaled to Retain')}.`,
    },
  ];
}
