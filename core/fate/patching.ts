import { withIgnoredFields } from '../argocd/ignored';
import { textAt, valueAt, withValue } from '../data';
import { schemaFor } from '../kubernetes/crd';
import { claimGrowth, immutableChanges, type FieldChange } from '../kubernetes/immutable';
import type { KubeObject } from '../kubernetes/object';
import { asStorageClass } from '../kubernetes/storage-class';
import { refusedTransitions } from '../kubernetes/validations';
import { asClaim, asVolume } from '../kubernetes/volume';
import type { Cause } from './outcome';
import { latest, type ManagedObject, type Transition } from './transition';

const CLASS = 'spec.storageClassName';
/** For each kind, where its strategy is, and the type that cannot go with `rollingUpdate`. */
const STRATEGIES = [
  ['Deployment', 'spec.strategy', 'Recreate'],
  ['StatefulSet', 'spec.updateStrategy', 'OnDelete'],
] as const;

export interface ApplyMode {
  readonly isReplaced: boolean;
  readonly isForced: boolean;
  readonly isServerSide: boolean;
}

/** The changes to fields that will not land, and why. */
export interface BlockedChanges {
  readonly cause: Cause;
  readonly changes: readonly FieldChange[];
}

/** The class of a live claim, which Kubernetes has filled in if none was named. Empty for a claim with no class. */
function classOf(claim: KubeObject, transition: Transition): string | undefined {
  return asClaim(claim).className || (textAt(claim, CLASS) ?? transition.oldDefaultClass());
}

function refusedGrowth(old: KubeObject, fresh: KubeObject, transition: Transition): FieldChange[] {
  const growth = claimGrowth(old, fresh);
  const name = growth.length > 0 ? classOf(old, transition) : undefined;
  const known = name ? transition.storageClass(name) : undefined;
  return name === '' || (known && !asStorageClass(known).allowVolumeExpansion) ? growth : [];
}

/** Git does not tell which volume a claim is bound to. A wrong guess fails the sync, and under Force deletes the claim. */
function guessedVolume(old: KubeObject, fresh: KubeObject, transition: Transition): FieldChange[] {
  const name = asClaim(old).volumeName ? '' : asClaim(fresh).volumeName;
  const volume = name && transition.oldVolume(name);
  const isKnown = volume && asVolume(volume).claimRef.name === old.metadata.name;
  return name && !isKnown ? [{ path: 'spec.volumeName', before: undefined, after: name }] : [];
}

function refusedStrategy(old: KubeObject, fresh: KubeObject, mode: ApplyMode): FieldChange[] {
  return STRATEGIES.flatMap(([kind, at, type]) => {
    const path = `${at}.type`;
    const [before, after] = [old, fresh].map((object) => textAt(object, path));
    const isFilledIn = before !== type && !valueAt(old, `${at}.rollingUpdate`);
    // A client-side apply clears a Deployment's by itself. A StatefulSet that names its type is given none.
    const isCleared =
      kind === 'Deployment'
        ? !mode.isServerSide
        : before !== undefined ||
          mode.isReplaced ||
          (!mode.isServerSide && valueAt(fresh, `${at}.rollingUpdate`) === null);
    const isRefused = old.kind === kind && after === type && isFilledIn && !isCleared;
    return isRefused ? { path, before, after } : [];
  });
}

function keptHeadless(old: KubeObject, fresh: KubeObject): FieldChange[] {
  const path = 'spec.clusterIP';
  const isKept =
    textAt(old, path) === 'None' && !textAt(fresh, path) && textAt(fresh, 'spec.type') !== 'ExternalName';
  return isKept ? [{ path, before: 'None', after: undefined }] : [];
}

function refusedByCrd(old: KubeObject, fresh: KubeObject, transition: Transition): FieldChange[] {
  const crd = old.apiVersion === fresh.apiVersion ? transition.crdOf(fresh) : undefined;
  const schema = crd && schemaFor(latest(crd).object, fresh);
  return schema ? refusedTransitions(schema, old, fresh) : [];
}

export function asSent(before: ManagedObject | undefined, after: ManagedObject): ManagedObject {
  const { object, namespace, owner } = after;
  return before && owner
    ? { ...after, object: withIgnoredFields(before.object, object, namespace, owner.object) }
    : after;
}

/** What stands in the way of patching the live object. */
export function blockedChanges(
  before: ManagedObject,
  after: ManagedObject,
  mode: ApplyMode,
  transition: Transition,
): BlockedChanges | undefined {
  const [old, fresh] = [before.object, asSent(before, after).object];
  const isClaim = old.kind === 'PersistentVolumeClaim';
  const namesClass = isClaim && textAt(fresh, CLASS) !== undefined && textAt(old, CLASS) === undefined;
  const live =
    namesClass && !asClaim(old).className ? withValue(old, CLASS, transition.oldDefaultClass()) : old;
  const all: BlockedChanges[] = [
    { cause: 'immutable', changes: immutableChanges(live, fresh, transition.versions.kubernetes) },
    { cause: 'immutable', changes: refusedByCrd(old, fresh, transition) },
    { cause: 'immutable', changes: isClaim && mode.isForced ? guessedVolume(old, fresh, transition) : [] },
    { cause: 'not-expandable', changes: isClaim ? refusedGrowth(old, fresh, transition) : [] },
    {
      cause: 'strategy-stays',
      changes: old.apiVersion === 'apps/v1' ? refusedStrategy(old, fresh, mode) : [],
    },
    { cause: 'stays-headless', changes: old.kind === 'Service' ? keptHeadless(old, fresh) : [] },
  ];
  return all.find(({ changes }) => changes.length > 0);
}
