import { own } from '../../../core/data';
import { fate } from '../../../core/fate';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, type Resource } from '../../../core/model/resource';

/** What is lost with an object, and the safe way. */
export interface Stakes {
  /** False where volumes do not notice if the object is made again. */
  readonly holdsData: boolean;
  readonly loss: string;
  readonly safeWay: string;
}

/** Without the second, what is left behind keeps its Application OutOfSync. */
export const GUARDS =
  'the annotations argocd.argoproj.io/sync-options: Prune=false and argocd.argoproj.io/compare-options: IgnoreExtraneous';
const GUARD_FIRST = `Keep it, or first merge a change that gives it ${GUARDS}.`;
const stakes = (holdsData: boolean, loss: string, safeWay: string): Stakes => ({ holdsData, loss, safeWay });

const BY_KIND: Readonly<Record<string, Stakes>> = {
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
  PersistentVolumeClaim: stakes(true, 'With reclaim policy Delete, the data goes with it.', GUARD_FIRST),
};

/** What an operator's own kinds are called when they stand for stored data. */
const STORAGE_KIND = /(Cluster|Pool|File[Ss]ystem|Volume|Store|Disk|Backend)$/;

/** Undefined for an object that can go with no harm to data. */
export function stakesOf({ object, kind }: Resource): Stakes | undefined {
  const statefulSet = asStatefulSet(object);
  if (statefulSet?.hasClaims) {
    const loss = statefulSet.deletesClaimsWhenDeleted
      ? 'Its claims go with it.'
      : 'Its claims stay behind, and a successor starts empty.';
    return stakes(true, loss, 'Keep its name, or move its data first.');
  }
  const isCustom = knownScope(groupKindOf(object)) === undefined && !/secret/i.test(kind);
  if (isCustom && STORAGE_KIND.test(kind))
    return stakes(true, 'Its operator may delete the data behind it.', 'Keep it, or move the data first.');
  return own(BY_KIND, kind);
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
