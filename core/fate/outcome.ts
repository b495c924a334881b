export type Fate = 'created' | 'updated' | 'recreated' | 'deleted' | 'orphaned' | 'refused' | 'waits';

/** Every cause, with the fate that it leads to and its explanation, which follows the word "because" in a message. */
const CAUSES = {
  new: ['created', 'it is new'],
  'delete-hook': ['created', 'Argo CD runs the hook when its Application is deleted'],
  changed: ['updated', 'it changes'],
  'fields-stay': [
    'updated',
    'a client-side apply keeps the fields that an earlier apply of another kind has set',
  ],
  'stays-headless': ['updated', 'a Service keeps its clusterIP, even None, when the field is left out'],
  forced: ['recreated', 'it cannot be patched, and has Force=true'],
  replaced: ['recreated', 'it has Force=true and is synced with Replace=true'],
  rebound: ['recreated', 'its roleRef changes, which Argo CD does by recreating the binding'],
  hook: ['recreated', 'it is a hook, which Argo CD recreates at the next sync and at every sync after it'],
  'hook-failed': [
    'recreated',
    'it is a hook that cannot be applied, and that Argo CD deletes when the sync fails',
  ],
  'pruned-by-old-owner': ['recreated', 'its old Application may prune it before the new one takes it over'],
  'pruned-by-label': ['recreated', 'its new tracking label names another Application, which may prune it'],
  'with-new-application': ['recreated', 'its Application is recreated, and that deletion cascades'],
  'with-new-set': ['recreated', 'its ApplicationSet is recreated'],
  'with-new-stateful-set': ['recreated', 'its StatefulSet is recreated, and has the retention policy Delete'],
  pruned: ['deleted', 'Argo CD prunes it'],
  cascade: ['deleted', 'the deletion of its Application cascades'],
  'not-generated': ['deleted', 'its ApplicationSet no longer generates it'],
  'with-set': ['deleted', 'its ApplicationSet is deleted'],
  'unseen-owner': ['deleted', 'Git does not show what applies it, and that may well prune it'],
  'with-namespace': ['deleted', 'its namespace is deleted'],
  'with-crd': ['deleted', 'its CRD is deleted'],
  'with-stateful-set': ['deleted', "its StatefulSet's retention policy says Delete"],
  'unknown-owner': [
    'deleted',
    'it gains an ownerReference, and the garbage collector deletes it unless an object with that uid exists',
  ],
  released: ['deleted', 'its claimRef refers to another claim, and its reclaim policy is not Retain'],
  'hook-succeeded': ['deleted', 'it is a hook that Argo CD deletes when the sync succeeds'],
  'hook-not-remade': ['deleted', 'it is a hook that Argo CD deletes first, and then cannot apply'],
  'never-synced': ['deleted', 'it is a hook that no sync creates'],
  'prune-false': ['orphaned', 'it is synced with Prune=false'],
  'no-automated-pruning': [
    'orphaned',
    'its Application does not prune by itself; a sync with pruning would delete it',
  ],
  'no-cascade': ['orphaned', 'the deletion of its Application does not cascade'],
  'kept-from-cascade': ['orphaned', 'it has Delete=false'],
  'owner-stays': ['orphaned', 'its Application is not deleted'],
  'set-stays': ['orphaned', 'its ApplicationSet is not deleted'],
  'kept-by-set': ['orphaned', 'the applicationsSync policy of its ApplicationSet forbids deletions'],
  'not-permitted': ['orphaned', 'the AppProject no longer allows Argo CD to touch it'],
  excluded: ['orphaned', "Argo CD's settings leave out its kind"],
  'other-cluster': ['orphaned', 'its Application now syncs to another cluster'],
  untracked: ['orphaned', 'Argo CD does not track CRDs, and so never prunes one'],
  'managed-namespace': [
    'orphaned',
    'Argo CD does not prune the namespace of an Application with managedNamespaceMetadata',
  ],
  'left-hook': ['orphaned', 'it is a hook, and Argo CD never prunes hooks'],
  retained: ['orphaned', 'a StatefulSet leaves its claims behind'],
  denied: ['refused', 'the AppProject does not allow it'],
  immutable: ['refused', 'the API server refuses a change to an immutable field'],
  'not-expandable': ['refused', 'a claim grows only in a class with allowVolumeExpansion'],
  'strategy-stays': ['refused', 'the apply leaves the rollingUpdate that Kubernetes has filled in'],
  'replace-refused': ['refused', 'Replace=true would remove immutable fields that Kubernetes has filled in'],
  'force-with-server-side': [
    'refused',
    'Force=true, on it or on its live copy, cannot go with server-side apply',
  ],
  'too-large': ['refused', 'a client-side apply copies it into an annotation, which holds at most 256 KiB'],
  'would-empty': [
    'refused',
    'automated sync does not prune the last object of an Application without allowEmpty; a sync by hand would',
  ],
  unconfirmed: ['waits', 'its deletion needs a confirmation'],
} as const satisfies Record<string, readonly [Fate, string]>;

export type Cause = keyof typeof CAUSES;

/** What else keeps an object from a cascade, if it does not have Delete=false itself. */
const KEPT_BY = {
  application: 'its Application has Delete=false',
  helm: 'it has helm.sh/resource-policy: keep',
  crd: 'Argo CD never deletes a CRD together with its Application',
};

export interface Outcome {
  readonly fate: Fate;
  readonly cause: Cause;
  readonly keptBy?: keyof typeof KEPT_BY;
}

/** Builds the outcome for a cause, with the fate that CAUSES lists for it. `because('pruned')` is a deletion. */
export function because(cause: Cause): Outcome {
  return { fate: CAUSES[cause][0], cause };
}

const PHRASES: Readonly<Record<Fate, string>> = {
  created: 'will be created',
  updated: 'will be updated',
  recreated: 'will be deleted and made again',
  deleted: 'will be deleted',
  orphaned: 'will be orphaned',
  refused: 'is refused, and the sync will fail',
  waits: 'waits to be deleted',
};

/** Gives, for example, `Argo CD prunes it`. */
export function describeCause({ cause, keptBy }: Outcome): string {
  return keptBy ? KEPT_BY[keptBy] : CAUSES[cause][1];
}

/** Gives, for example, `will be deleted, because Argo CD prunes it`. Every message takes its words for a fate from here. */
export function describeOutcome(outcome: Outcome): string {
  return `${PHRASES[outcome.fate]}, because ${describeCause(outcome)}`;
}

/** Whether the object is deleted, permanently or to be recreated. Either way, its data is lost. */
export function isDestroyed(outcome: Outcome | undefined): boolean {
  return outcome?.fate === 'deleted' || outcome?.fate === 'recreated';
}
