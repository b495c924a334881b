import { asApplication } from '../argocd/application';
import { FORCE, syncOptionsOf } from '../argocd/names';
import { forEachScalar, isList, mapsAt, textAt, valueAt, withValue, type Path } from '../data';
import { KINDS, type KubeObject } from '../kubernetes/object';
import { asClaim, asVolume } from '../kubernetes/volume';
import { isBefore } from '../versions';
import { because, type Outcome } from './outcome';
import { asSent, blockedChanges, type ApplyMode } from './patching';
import { identityOf, isChanged, type ManagedObject, type Transition } from './transition';

const MAX_ANNOTATION_BYTES = 262_144;
/** For the tracking annotation, which is also part of the copy. */
const TRACKING_BYTES = 300;

/**
 * From 3.3 Force and Replace are read from the live object too, Force fails under server-side apply, and a binding is
 * made anew only by a client-side apply.
 */
const isStrict = (argocd: string): boolean => !isBefore(argocd, '3.3');

/** Force among an Application's options does nothing. */
export function applyModeOf({ object, owner }: ManagedObject, live?: ManagedObject): ApplyMode {
  const own = syncOptionsOf(object);
  const ownOrLive = [...own, ...(live ? syncOptionsOf(live.object) : [])];
  const inherited = owner ? asApplication(owner.object).syncOptions : [];
  const isReplaced = [...ownOrLive, ...inherited].includes('Replace=true');
  const asksForServerSide = [...own, ...inherited].includes('ServerSideApply=true');
  return {
    isReplaced,
    isForced: ownOrLive.includes(FORCE),
    isServerSide: asksForServerSide && !isReplaced && !own.includes('ServerSideApply=false'),
  };
}

/** What an object's annotations come to once a client-side apply has added its copy of the object. */
function annotationBytes(object: KubeObject): number {
  const copy = JSON.stringify(object, (_, value: unknown) =>
    typeof value === 'bigint' ? Number(value) : value,
  );
  const annotations = Object.entries(object.metadata.annotations ?? {})
    .flat()
    .join('');
  // Go writes each of these as a \u escape.
  const escapes = copy.replace(/[^<>&]+/g, '').length * 5;
  return new TextEncoder().encode(copy + annotations).length + escapes + TRACKING_BYTES;
}

/** The keys of maps that `before` has and `after` lacks. Lists are replaced whole. */
export function removedFields(before: KubeObject, after: KubeObject): Path[] {
  const removed: Path[] = [];
  forEachScalar(before, (scalar, path) => {
    const list = path.findIndex((_, depth) => isList(valueAt(before, path.slice(0, depth + 1))));
    const field = path.slice(0, list === -1 ? undefined : list + 1);
    if (scalar !== undefined && valueAt(after, field) === undefined) removed.push(field);
  });
  return removed;
}

/** Why Argo CD cannot apply the object, whatever the cluster has. */
export function applyRefusal(
  after: ManagedObject,
  argocd: string,
  live?: ManagedObject,
): Outcome | undefined {
  const { isReplaced, isForced, isServerSide } = applyModeOf(after, live);
  if (isServerSide) return isForced && isStrict(argocd) ? because('force-with-server-side') : undefined;
  return !isReplaced && annotationBytes(after.object) > MAX_ANNOTATION_BYTES
    ? because('too-large')
    : undefined;
}

/** A replace sends the object without what Kubernetes has added, and in these kinds that is immutable. */
function refusesReplace(object: KubeObject): boolean {
  return (
    object.kind === 'Job' || (object.kind === 'PersistentVolumeClaim' && !valueAt(object, 'spec.volumeName'))
  );
}

/** The fate of an object that is no hook and is in Git after the change. */
export function applying(
  before: ManagedObject | undefined,
  after: ManagedObject,
  transition: Transition,
): Outcome | undefined {
  const { object, owner } = after;
  const hasChanged = isChanged({ before, after: asSent(before, after) });
  const options = owner ? asApplication(owner.object).syncOptions : [];
  // Another owner's tracking mark makes it OutOfSync.
  const isTakenOver =
    before?.owner &&
    owner &&
    identityOf(transition.successorOf(before.owner) ?? before.owner) !== identityOf(owner);
  const isApplied =
    hasChanged ||
    isTakenOver ||
    (owner && transition.isSyncing(owner) && !options.includes('ApplyOutOfSyncOnly=true'));
  if (owner && !transition.permits(owner, after)) return because('denied');
  if (!isApplied) return undefined;
  const { argocd } = transition.versions;
  const live = isStrict(argocd) ? before : undefined;
  const obstacle = applyRefusal(after, argocd, live);
  if (obstacle || !before) return obstacle ?? because('new');

  const mode = applyModeOf(after, live);
  const { isReplaced, isForced, isServerSide } = mode;
  const hindered = blockedChanges(before, after, mode, transition);
  // Argo CD updates these two in place, since all that they hold would go with them.
  const isNeverReplaced = object.kind === KINDS.crd.kind || object.kind === KINDS.namespace.kind;
  if (isReplaced && isForced && !isNeverReplaced) return because('replaced');
  const earlier = applyModeOf(before);
  if (!isReplaced && !isServerSide && (earlier.isServerSide || earlier.isReplaced)) {
    const removed = removedFields(before.object, object);
    const merged = removed.reduce(
      (kept, path) => withValue(kept, path, valueAt(before.object, path)),
      object,
    );
    const isPatched = !blockedChanges(before, { ...after, object: merged }, mode, transition);
    if (removed.length > 0 && isPatched) return because('fields-stay');
  }
  if (!hindered) {
    if (isReplaced && refusesReplace(object)) return because('replace-refused');
    return hasChanged ? because('changed') : undefined;
  }
  // Force deletes only what the API server calls invalid.
  if (hindered.cause === 'not-expandable' || hindered.cause === 'stays-headless')
    return because(hindered.cause);
  const isRebound = !isStrict(argocd) || (!isReplaced && !isServerSide);
  if (isRebound && hindered.changes.every(({ path }) => path === 'roleRef')) return because('rebound');
  return because(isForced && !isReplaced && !isServerSide ? 'forced' : hindered.cause);
}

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
