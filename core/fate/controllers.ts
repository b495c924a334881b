import { mapsAt, textAt } from '../data';
import type { KubeObject } from '../kubernetes/object';
import { asClaim, asVolume } from '../kubernetes/volume';
import { because, type Outcome } from './outcome';
import type { ManagedObject, Transition } from './transition';

const ownersOf = (object: KubeObject): unknown[] =>
  mapsAt(object, 'metadata.ownerReferences').map(({ uid }) => uid);

export const hasOwners = (object: KubeObject): boolean => ownersOf(object).length > 0;

/** The claim that a volume is bound to, as `namespace/name`, if the change points the volume at another. */
export function displacedClaim(
  before: ManagedObject,
  after: ManagedObject,
  transition: Transition,
): string | undefined {
  if (after.object.kind !== 'PersistentVolume') return undefined;
  const [old, fresh] = [asVolume(before.object).claimRef, asVolume(after.object).claimRef];
  if (!fresh.name) return undefined;
  const isUser = ({ object }: ManagedObject): boolean =>
    object.kind === 'PersistentVolumeClaim' && asClaim(object).volumeName === after.object.metadata.name;
  const user = old.name
    ? undefined
    : transition.pairs.find((pair) => pair.before && isUser(pair.before))?.before;
  const bound = user ? { namespace: user.namespace, name: user.object.metadata.name } : old;
  const [oldUid, newUid] = [before, after].map(({ object }) => textAt(object, 'spec.claimRef.uid'));
  const isOther =
    fresh.name !== bound.name ||
    fresh.namespace !== bound.namespace ||
    (newUid !== undefined && newUid !== oldUid);
  return bound.name && isOther ? `${bound.namespace}/${bound.name}` : undefined;
}

/** What the controllers of Kubernetes do to a live object once its new form is applied. */
export function collecting(
  before: ManagedObject,
  after: ManagedObject,
  transition: Transition,
): Outcome | undefined {
  const known = ownersOf(before.object);
  if (hasOwners(after.object) && !ownersOf(after.object).some((uid) => known.includes(uid)))
    return because('unknown-owner');
  return displacedClaim(before, after, transition) && asVolume(after.object).reclaimPolicy !== 'Retain'
    ? because('released')
    : undefined;
}
