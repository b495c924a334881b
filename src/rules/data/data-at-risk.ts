import { firstMerge } from '../../../core/advice';
import { dataKindOf } from '../../../systems';
import { getOwn } from '../../../core/data';
import { fate } from '../../../core/fate';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, isClaim, isCrd, type Resource } from '../../../core/model/resource';
import { claimSetsOf, describeRetention, finderIn } from './operated';
import { reclaimOfClaim, reclaimOfReplicas } from './reclaim';

/** What is lost with an object, and the safe way. */
export interface DataAtRisk {
  /** False where volumes do not notice if the object is made again. */
  readonly holdsData: boolean;
  readonly loss: string;
  /** True where a setting keeps the data, and nothing is left without it. */
  readonly isKept?: boolean;
  readonly safeWay: string;
}

/**
 * Prune=false keeps an object that leaves Git. Delete=false keeps it when its Application is deleted later, which no
 * review can see any more. Without IgnoreExtraneous, what is left behind keeps its Application OutOfSync.
 */
export const GUARDS =
  'the annotations argocd.argoproj.io/sync-options: Prune=false,Delete=false and argocd.argoproj.io/compare-options: IgnoreExtraneous';
const GUARD_FIRST = `Keep it, or ${firstMerge(`gives it ${GUARDS}`)}.`;
const stakes = (holdsData: boolean, loss: string, safeWay: string): DataAtRisk => ({
  holdsData,
  loss,
  safeWay,
});

const BY_KIND: Readonly<Record<string, DataAtRisk>> = {
  StorageClass: stakes(
    false,
    'New claims for it stay Pending, and its volumes can no longer grow.',
    'Volumes cannot change their class. Keep it, beside any new one, until none is left.',
  ),
  VolumeSnapshotClass: stakes(
    false,
    'New snapshots for it fail.',
    'Keep it until no snapshot or schedule names it.',
  ),
  CSIDriver: stakes(
    false,
    'Its volumes may no longer mount.',
    "Keep the driver's name until its volumes are gone.",
  ),
  Namespace: stakes(true, 'Every claim in it goes with it.', 'Keep it until it is empty.'),
  CustomResourceDefinition: stakes(true, 'Every object of its kind goes with it.', GUARD_FIRST),
  PersistentVolume: stakes(true, 'Its claim is cut off from the data.', GUARD_FIRST),
};

function operatorStakes(resource: Resource, cluster?: Cluster): DataAtRisk | undefined {
  const [kind, sets] = [dataKindOf(resource.object), claimSetsOf(resource, cluster)];
  const safeWay = `Keep it under its name and namespace, or move its data first. To let go of it and keep it running, ${firstMerge(`gives it ${GUARDS}`)}.`;
  if (sets.length > 0) {
    const holdsData = !kind?.survivesRecreation || sets.some(({ areDeleted }) => areDeleted);
    return { holdsData, loss: describeRetention(sets, cluster), safeWay };
  }
  const loss = kind?.loss?.(resource.object, finderIn(cluster));
  return loss && { holdsData: true, loss: loss.text, isKept: loss.isKept, safeWay: loss.safeWay ?? safeWay };
}

/** Undefined for an object that can go with no harm to data. Its cluster tells the reclaim policy. */
export function dataAtRiskOf(resource: Resource, cluster?: Cluster): DataAtRisk | undefined {
  const { object, kind, namespace } = resource;
  if (isClaim(resource)) return stakes(true, reclaimOfClaim(object, namespace, cluster), GUARD_FIRST);
  const statefulSet = asStatefulSet(object);
  if (statefulSet?.hasClaims) {
    const loss = statefulSet.deletesClaimsWhenDeleted
      ? `Its claims go with it. ${reclaimOfReplicas(resource, cluster)}`
      : 'Its claims stay behind, and a successor starts empty.';
    return stakes(true, loss, 'Keep its name, or move its data first.');
  }
  return operatorStakes(resource, cluster) ?? getOwn(BY_KIND, kind);
}

/** Whether an Application syncs something that holds data or that volumes need. A namespace alone is neither. */
export function syncsData(application: Resource, { resources }: Cluster): boolean {
  return resources.some(
    (resource) =>
      resource.owner?.object === application.object &&
      resource.kind !== 'Namespace' &&
      !isCrd(resource) &&
      dataAtRiskOf(resource),
  );
}

/** The rules that report a change which the cluster refuses. What that change would have done is then beside the point. */
export const REFUSING_RULES = ['immutable-field', 'sync-refused', 'project-denied'];

/** In `dist/`, a driver that goes is one risk. Elsewhere an Application may be anything, so each object is one. */
export function goesWithItsDriver({ renderedBy, owner }: Resource, comparison: Comparison): boolean {
  return renderedBy !== undefined && comparison.before.isComplete && !comparison.pairOf(owner).after;
}

export function prunesByItself(resource: Resource): boolean {
  if (!isApplication(resource)) return false;
  return (
    resource.automated?.prune === true &&
    !resource.syncOptions.some((option) => /^Prune=(false|confirm)$/.test(option))
  );
}

/** Each is asked for by itself, since after a rename the new Application has a hook of the same name. */
export function deleteHooksThatRun({ objects, transition }: Comparison): Resource[] {
  return objects.flatMap(({ before }) =>
    before && fate({ before }, transition)?.cause === 'delete-hook' ? before : [],
  );
}
