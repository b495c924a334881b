import { withIgnoredFields } from '../argocd/ignored';
import { textAt, valueAt, withValue } from '../data';
import { schemaFor } from '../kubernetes/crd';
import { claimGrowth, immutableChanges, type FieldChange } from '../kubernetes/immutable';
import { KINDS, type KubeObject } from '../kubernetes/object';
import { asStorageClass } from '../kubernetes/storage-class';
import { refusedTransitions } from '../kubernetes/validations';
import { asClaim, asVolume } from '../kubernetes/volume';
import type { Cause } from './outcome';
import { latest, type ManagedObject, type Transition } from './transition';

const CLASS = 'spec.storageClassName';

export interface ApplyMode {
  readonly isReplaced: boolean;
  readonly isForced: boolean;
  readonly isServerSide: boolean;
}

/** The changes to fields that the API server refuses or ignores, and why. */
export interface BlockedChanges {
  readonly cause: Cause;
  readonly changes: readonly FieldChange[];
}

/** The class of a live claim. Kubernetes fills in the default class if the claim sets none. Empty if it has no class. */
function classOf(claim: KubeObject, transition: Transition): string | undefined {
  return asClaim(claim).className || (textAt(claim, CLASS) ?? transition.oldDefaultClass());
}

function refusedGrowth(current: KubeObject, desired: KubeObject, transition: Transition): FieldChange[] {
  const growth = claimGrowth(current, desired);
  const name = growth.length > 0 ? classOf(current, transition) : undefined;
  const known = name ? transition.find(KINDS.storageClass, name)?.after?.object : undefined;
  return name === '' || (known && !asStorageClass(known).allowVolumeExpansion) ? growth : [];
}

/** A new `volumeName` that Git cannot confirm. A wrong name fails the sync, and under Force deletes the claim. */
function guessedVolume(current: KubeObject, desired: KubeObject, transition: Transition): FieldChange[] {
  const name = asClaim(current).volumeName ? '' : asClaim(desired).volumeName;
  const volume = name && transition.find(KINDS.persistentVolume, name)?.before?.object;
  const isKnown = volume && asVolume(volume).claimRef.name === current.metadata.name;
  return name && !isKnown ? [{ path: 'spec.volumeName', before: undefined, after: name }] : [];
}

/** A change to the type of update strategy that forbids the `rollingUpdate` which Kubernetes has filled in. */
function refusedStrategy(current: KubeObject, desired: KubeObject, mode: ApplyMode): FieldChange[] {
  const isDeployment = current.kind === 'Deployment';
  if (current.apiVersion !== 'apps/v1' || !(isDeployment || current.kind === 'StatefulSet')) return [];
  const [at, type] = isDeployment ? ['spec.strategy', 'Recreate'] : ['spec.updateStrategy', 'OnDelete'];
  const path = `${at}.type`;
  const [before, after] = [current, desired].map((object) => textAt(object, path));
  const isFilledIn = before !== type && !valueAt(current, `${at}.rollingUpdate`);
  const isSetToNull = !mode.isServerSide && valueAt(desired, `${at}.rollingUpdate`) === null;
  // A client-side apply clears a Deployment's rollingUpdate. A StatefulSet that set its type got no default rollingUpdate.
  const isCleared = isDeployment
    ? !mode.isServerSide
    : before !== undefined || mode.isReplaced || isSetToNull;
  return after === type && isFilledIn && !isCleared ? [{ path, before, after }] : [];
}

function keptHeadless(current: KubeObject, desired: KubeObject): FieldChange[] {
  const path = 'spec.clusterIP';
  const isKept =
    textAt(current, path) === 'None' &&
    !textAt(desired, path) &&
    textAt(desired, 'spec.type') !== 'ExternalName';
  return isKept ? [{ path, before: 'None', after: undefined }] : [];
}

function refusedByCrd(current: KubeObject, desired: KubeObject, transition: Transition): FieldChange[] {
  const crd = current.apiVersion === desired.apiVersion ? transition.crdOf(desired) : undefined;
  const schema = crd && schemaFor(latest(crd).object, desired);
  return schema ? refusedTransitions(schema, current, desired) : [];
}

/** The object as Argo CD sends it to the API server, with the live values of its ignored fields. */
export function asSent(before: ManagedObject | undefined, after: ManagedObject): ManagedObject {
  const { object, namespace, owner } = after;
  return before && owner
    ? { ...after, object: withIgnoredFields(before.object, object, namespace, owner.object) }
    : after;
}

/** The first reason why a patch of the live object would not make all the changes. */
export function blockedChanges(
  before: ManagedObject,
  after: ManagedObject,
  mode: ApplyMode,
  transition: Transition,
): BlockedChanges | undefined {
  const [current, desired] = [before.object, asSent(before, after).object];
  const isClaim = current.kind === 'PersistentVolumeClaim';
  const namesClass = isClaim && textAt(desired, CLASS) !== undefined && textAt(current, CLASS) === undefined;
  const live =
    namesClass && !asClaim(current).className
      ? withValue(current, CLASS, transition.oldDefaultClass())
      : current;
  const blocked = (cause: Cause, changes: readonly FieldChange[]): BlockedChanges | undefined =>
    changes.length > 0 ? { cause, changes } : undefined;
  return (
    blocked('immutable', immutableChanges(live, desired, transition.versions.kubernetes)) ??
    blocked('immutable', refusedByCrd(current, desired, transition)) ??
    blocked('immutable', isClaim && mode.isForced ? guessedVolume(current, desired, transition) : []) ??
    blocked('not-expandable', isClaim ? refusedGrowth(current, desired, transition) : []) ??
    blocked('strategy-stays', refusedStrategy(current, desired, mode)) ??
    blocked('stays-headless', current.kind === 'Service' ? keptHeadless(current, desired) : [])
  );
}
