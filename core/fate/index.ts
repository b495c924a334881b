import { asApplication, keepsApplications } from '../argocd/application';
import { hookOf, runsOnDeletion, staysAfterSync, type Hook } from '../argocd/hooks';
import { asStatefulSet, dropsReplicas } from '../kubernetes/stateful-set';
import { applying, applyRefusal, collecting, hasOwners } from './applying';
import { because, isDestroyed, type Outcome } from './outcome';
import { asSent } from './patching';
import { cascading, movesToOtherCluster, pruning } from './removing';
import { identityOf, isChanged, latest, type ManagedObject, type Pair, type Transition } from './transition';
import { FORCE, syncOptionsOf } from '../argocd/names';
import type { KubeObject } from '../kubernetes/object';

const isLive = ({ object }: ManagedObject): boolean => staysAfterSync(object);

/** The controller deletes what a set no longer generates, and the garbage collector what a deleted set has made. */
function leavingSet(set: ManagedObject, transition: Transition): Outcome {
  const successor = transition.pairOf(set)?.after;
  if (!successor) return because(leaving(set, transition).fate === 'deleted' ? 'with-set' : 'set-stays');
  return because(keepsApplications(successor.object) ? 'kept-by-set' : 'not-generated');
}

/** What an Application does with an object that it had, and that it no longer has or no longer is there for. */
function leaving(before: ManagedObject, transition: Transition): Outcome {
  const { owner, generatedBy } = before;
  if (generatedBy) return leavingSet(generatedBy, transition);
  if (before.hasUnseenOwner)
    return because(syncOptionsOf(before.object).includes('Prune=false') ? 'prune-false' : 'unseen-owner');
  const successor = owner && transition.successorOf(owner);
  if (successor) return isLive(before) ? pruning(before, successor, transition) : because('never-synced');
  const [ownerFate, hook] = [owner && leaving(owner, transition).fate, hookOf(before.object)];
  if (ownerFate === 'deleted' && hook && runsOnDeletion(hook, transition.versions.argocd))
    return because('delete-hook');
  if (!isLive(before)) return because('never-synced');
  const cascade = owner && cascading(before, owner, transition);
  if (cascade && ownerFate === 'deleted') return cascade;
  return because(ownerFate === 'waits' && isDestroyed(cascade) ? 'unconfirmed' : 'owner-stays');
}

function runningHook(
  before: ManagedObject | undefined,
  after: ManagedObject,
  hook: Hook,
  transition: Transition,
): Outcome | undefined {
  const live = before && isLive(before) ? before : undefined;
  if (!hook.runsAtSync) {
    if (live) return leaving(live, transition);
    return isChanged({ before, after }) ? because(before ? 'changed' : 'delete-hook') : undefined;
  }
  // A hook that changes starts no sync, but the next one runs it.
  if (after.owner && !transition.isSyncing(after.owner) && !isChanged({ before, after })) return undefined;
  if (!live) return applying(undefined, after, transition);
  // The live object is no hook yet, so it is pruned like any other that has left.
  const pruned = hookOf(live.object)?.isSkipped === false ? undefined : leaving(live, transition);
  if (pruned?.fate === 'waits' && hook.phase !== 'PreSync') return pruned;
  if (hook.isDeletedOnSuccess) return because('hook-succeeded');
  const applied = applying(live, after, transition);
  if (applied?.cause === 'denied') return applied;
  if (hook.isDeletedBeforeCreation || isDestroyed(pruned))
    return because(applyRefusal(after, transition.versions.argocd) ? 'hook-not-remade' : 'hook');
  return applied?.fate === 'refused' && hook.isDeletedOnFailure ? because('hook-failed') : applied;
}

/** Whether an Application goes to or from a set, and what had it before deletes it. */
function isLostInHandover(before: ManagedObject, after: ManagedObject, transition: Transition): boolean {
  const [old, fresh] = [before, after].map(({ generatedBy }) => generatedBy && identityOf(generatedBy));
  return old !== fresh && isDestroyed(leaving(before, transition));
}

/** An Application or a set that is deleted though it stays in Git takes along what it has made. */
function withItsMaker(live: ManagedObject, transition: Transition): Outcome | undefined {
  const maker = live.owner ?? live.generatedBy;
  const after = maker && transition.pairOf(maker)?.after;
  const outcome = after && fate({ before: maker, after }, transition);
  if (!isDestroyed(outcome) || !isLive(live)) return undefined;
  const isRemade = outcome?.fate === 'recreated';
  if (!live.owner) return because(isRemade ? 'with-new-set' : 'with-set');
  const cascade = cascading(live, live.owner, transition);
  if (!isDestroyed(cascade)) return undefined;
  return isRemade ? because('with-new-application') : cascade;
}

/** Whether a sync can delete an Application or a set that stays in Git, so that what it has made must be judged too. */
export function mayGoWhileInGit(object: KubeObject): boolean {
  return syncOptionsOf(object).includes(FORCE) || hookOf(object) !== undefined || hasOwners(object);
}

function staying(
  before: ManagedObject | undefined,
  after: ManagedObject,
  transition: Transition,
): Outcome | undefined {
  const [oldOwner, newOwner] = [before?.owner, after.owner];
  if (before && isLostInHandover(before, after, transition)) return because('pruned-by-old-owner');
  if (oldOwner && newOwner && movesToOtherCluster(oldOwner, newOwner))
    return applying(undefined, after, transition);
  const cascade = before && withItsMaker(before, transition);
  if (cascade) return cascade;
  const hook = hookOf(after.object);
  if (hook && !hook.isSkipped) return runningHook(before, after, hook, transition);
  const changesHands =
    before &&
    oldOwner &&
    newOwner &&
    identityOf(transition.successorOf(oldOwner) ?? oldOwner) !== identityOf(newOwner);
  if (hook) return changesHands ? leaving(before, transition) : undefined;
  const outcome = applying(before && isLive(before) ? before : undefined, after, transition);
  const collected =
    before && outcome?.fate === 'updated' ? collecting(before, asSent(before, after), transition) : undefined;
  if (collected) return collected;
  if (!changesHands || outcome?.fate === 'refused') return outcome;
  return isDestroyed(leaving(before, transition))
    ? because('pruned-by-old-owner')
    : (outcome ?? because('changed'));
}

/**
 * What Argo CD and the API server do to one object when the change is merged. Undefined when nothing happens to it.
 *
 * Each object is judged as if the sync got as far as it, and an Application without automated sync as if someone
 * synced it with pruning. test/argocd/observed.yaml holds what a real Argo CD did, and the tests hold this against it.
 */
export function fate({ before, after }: Pair<ManagedObject>, transition: Transition): Outcome | undefined {
  const containers = before && isLive(before) ? transition.containersOf(before) : [];
  const deleted = containers.find(
    (pair) => !pair.after && leaving(latest(pair), transition).fate === 'deleted',
  );
  if (deleted) return because(latest(deleted).object.kind === 'Namespace' ? 'with-namespace' : 'with-crd');
  if (after) return staying(before, after, transition);
  const outcome = before && leaving(before, transition);
  if (!before || isDestroyed(outcome) || !withItsMaker(before, transition)) return outcome;
  return because(before.owner ? 'cascade' : 'with-set');
}

/** The fate of the claims that Kubernetes made for a StatefulSet's last replica. Undefined while they stay in use. */
export function fateOfClaims(pair: Pair<ManagedObject>, transition: Transition): Outcome | undefined {
  const [old, fresh] = [pair.before, pair.after && asSent(pair.before, pair.after)].map(
    (resource) => resource && asStatefulSet(resource.object),
  );
  const outcome = fate(pair, transition);
  if (!old?.hasClaims || !outcome || outcome.fate === 'refused') return undefined;
  if (outcome.cause === 'with-namespace') return outcome;
  if (isDestroyed(outcome)) {
    const pruner =
      outcome.cause === 'pruned' && pair.before?.owner && transition.successorOf(pair.before.owner);
    const isOrphaning =
      pruner && asApplication(pruner.object).syncOptions.includes('PrunePropagationPolicy=orphan');
    if (old.deletesClaimsWhenDeleted && !isOrphaning)
      return because(outcome.fate === 'recreated' ? 'with-new-stateful-set' : 'with-stateful-set');
    if (!fresh) return because('retained');
  }
  if (!fresh)
    return outcome.fate === 'waits' && !old.deletesClaimsWhenDeleted ? because('retained') : outcome;
  if (!dropsReplicas(old, fresh)) return undefined;
  return because(fresh.deletesClaimsWhenScaled ? 'with-stateful-set' : 'retained');
}
