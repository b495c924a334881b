import { asApplication } from '../argocd/application';
import { FORCE, syncOptionsOf } from '../argocd/names';
import { forEachScalar, mapsAt, textAt, valueAt, withValue, type Path } from '../data';
import { MAX_ANNOTATION_BYTES } from '../kubernetes/api/labels';
import { KINDS, type KubeObject } from '../kubernetes/object';
import { asClaim, asVolume } from '../kubernetes/volume';
import { isBefore } from '../versions';
import { once } from '../read';
import { because, type Outcome } from './outcome';
import { asSent, blockedChanges, type ApplyMode } from './patching';
import { isChanged, type ManagedObject, type Transition } from './transition';

/** Room for Argo CD's tracking annotation, which is also part of the last-applied copy. */
const TRACKING_BYTES = 300;

/**
 * From 3.3 on, Argo CD also reads Force and Replace from the live object, fails on Force under server-side apply, and
 * recreates a binding only in a client-side apply.
 */
const isFrom33 = (argocd: string): boolean => !isBefore(argocd, '3.3');

/** How Argo CD applies an object. Force=true has no effect among an Application's options. */
export function applyModeOf({ object, owner }: ManagedObject, live?: ManagedObject): ApplyMode {
  const options = syncOptionsOf(object);
  const withLiveOptions = [...options, ...(live ? syncOptionsOf(live.object) : [])];
  const inherited = owner ? asApplication(owner.object).syncOptions : [];
  const isReplaced = [...withLiveOptions, ...inherited].includes('Replace=true');
  const asksForServerSide = [...options, ...inherited].includes('ServerSideApply=true');
  return {
    isReplaced,
    isForced: withLiveOptions.includes(FORCE),
    isServerSide: asksForServerSide && !isReplaced && !options.includes('ServerSideApply=false'),
  };
}

/** The size of an object's annotations once a client-side apply has added its last-applied copy. */
const annotationBytes = once((object: KubeObject): number => {
  const copy = JSON.stringify(object, (_, value: unknown) =>
    typeof value === 'bigint' ? Number(value) : value,
  );
  const annotations = Object.entries(object.metadata.annotations ?? {}).flat();
  // Go writes each of <, > and & as an escape of six characters, such as \u003c.
  const escapes = copy.replace(/[^<>&]+/g, '').length * 5;
  return Buffer.byteLength(copy + annotations.join('')) + escapes + TRACKING_BYTES;
});

/** The map keys that `before` has and `after` lacks. Lists are replaced whole. */
export function removedFields(before: KubeObject, after: KubeObject): Path[] {
  const removed: Path[] = [];
  forEachScalar(before, (scalar, path) => {
    const firstIndex = path.findIndex((step) => typeof step === 'number');
    const field = path.slice(0, firstIndex === -1 ? undefined : firstIndex);
    if (scalar !== undefined && valueAt(after, field) === undefined) removed.push(field);
  });
  return removed;
}

/** The outcome if Argo CD cannot apply the object, regardless of what is in the cluster. */
export function applyRefusal(
  after: ManagedObject,
  argocd: string,
  live?: ManagedObject,
): Outcome | undefined {
  const { isReplaced, isForced, isServerSide } = applyModeOf(after, live);
  if (isServerSide) return isForced && isFrom33(argocd) ? because('force-with-server-side') : undefined;
  const isTooLarge = !isReplaced && annotationBytes(after.object) > MAX_ANNOTATION_BYTES;
  return isTooLarge ? because('too-large') : undefined;
}

/** Replace=true sends an object without the fields that Kubernetes has filled in. In these kinds, such fields are immutable. */
function refusesReplace(object: KubeObject): boolean {
  return (
    object.kind === 'Job' || (object.kind === 'PersistentVolumeClaim' && !valueAt(object, 'spec.volumeName'))
  );
}

/** The fate of an object that is in Git after the change, and is not a hook. */
export function fateWhenApplied(
  before: ManagedObject | undefined,
  after: ManagedObject,
  transition: Transition,
): Outcome | undefined {
  const { object, owner } = after;
  const hasChanged = isChanged({ before, after: asSent(before, after) });
  const options = owner ? asApplication(owner.object).syncOptions : [];
  // An object that another Application has tracked so far is OutOfSync, and so is applied even if it is unchanged.
  const isApplied =
    hasChanged ||
    transition.changesOwner(before, after) ||
    (owner && transition.isSyncing(owner) && !options.includes('ApplyOutOfSyncOnly=true'));
  if (owner && !transition.permits(owner, after)) return because('denied');
  if (!isApplied) return undefined;
  const { argocd } = transition.versions;
  const live = isFrom33(argocd) ? before : undefined;
  const refusal = applyRefusal(after, argocd, live);
  if (!before) return refusal ?? because('new');
  // The base was refused in the same way, so the object reaches the cluster by other means, and is judged as if applied.
  if (refusal && refusal.cause !== applyRefusal(before, argocd)?.cause) return refusal;

  const mode = applyModeOf(after, live);
  const { isReplaced, isForced, isServerSide } = mode;
  const blocked = blockedChanges(before, after, mode, transition);
  // Argo CD never replaces a CRD or a Namespace, since everything in it would be deleted too.
  const isNeverReplaced = object.kind === KINDS.crd.kind || object.kind === KINDS.namespace.kind;
  if (isReplaced && isForced && !isNeverReplaced) return because('replaced');
  const oldMode = applyModeOf(before);
  // A client-side apply removes only the fields that an earlier client-side apply has recorded.
  if (!isReplaced && !isServerSide && (oldMode.isServerSide || oldMode.isReplaced)) {
    const removed = removedFields(before.object, object);
    let merged = object;
    for (const path of removed) merged = withValue(merged, path, valueAt(before.object, path));
    const isPatched = !blockedChanges(before, { ...after, object: merged }, mode, transition);
    if (removed.length > 0 && isPatched) return because('fields-stay');
  }
  if (!blocked) {
    if (isReplaced && refusesReplace(object)) return because('replace-refused');
    return hasChanged ? because('changed') : undefined;
  }
  // Force=true recreates an object only if the API server calls the change invalid. It reports these two causes
  // differently.
  if (blocked.cause === 'not-expandable' || blocked.cause === 'stays-headless') return because(blocked.cause);
  const recreatesBinding = !isFrom33(argocd) || (!isReplaced && !isServerSide);
  if (recreatesBinding && blocked.changes.every(({ path }) => path === 'roleRef')) return because('rebound');
  return because(isForced && !isReplaced && !isServerSide ? 'forced' : blocked.cause);
}

const ownersOf = (object: KubeObject): unknown[] =>
  mapsAt(object, 'metadata.ownerReferences').map(({ uid }) => uid);

export const hasOwners = (object: KubeObject): boolean => ownersOf(object).length > 0;

/** The claim that a volume is bound to, as `namespace/name`, if the change points the volume at another claim. */
export function displacedClaim(
  before: ManagedObject,
  after: ManagedObject,
  transition: Transition,
): string | undefined {
  if (after.object.kind !== 'PersistentVolume') return undefined;
  const [oldRef, newRef] = [asVolume(before.object).claimRef, asVolume(after.object).claimRef];
  if (!newRef.name) return undefined;
  const isUser = ({ object }: ManagedObject): boolean =>
    object.kind === 'PersistentVolumeClaim' && asClaim(object).volumeName === after.object.metadata.name;
  const user = !oldRef.name && transition.pairs.find((pair) => pair.before && isUser(pair.before))?.before;
  const bound = user ? { namespace: user.namespace, name: user.object.metadata.name } : oldRef;
  const [oldUid, newUid] = [before, after].map(({ object }) => textAt(object, 'spec.claimRef.uid'));
  const isOtherClaim =
    newRef.name !== bound.name ||
    newRef.namespace !== bound.namespace ||
    (newUid !== undefined && newUid !== oldUid);
  return bound.name && isOtherClaim ? `${bound.namespace}/${bound.name}` : undefined;
}

/** The fate of an updated object that Kubernetes then deletes: through the garbage collector, or as a released volume. */
export function fateAfterApply(
  before: ManagedObject,
  after: ManagedObject,
  transition: Transition,
): Outcome | undefined {
  const oldOwners = ownersOf(before.object);
  if (hasOwners(after.object) && !ownersOf(after.object).some((uid) => oldOwners.includes(uid)))
    return because('unknown-owner');
  return displacedClaim(before, after, transition) && asVolume(after.object).reclaimPolicy !== 'Retain'
    ? because('released')
    : undefined;
}
