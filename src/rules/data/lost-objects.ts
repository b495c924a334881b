import { firstMerge, PROTECTIONS, TAKE_FORCE_OFF } from '../../../core/advice';
import { COMPARE_OPTIONS, isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { describeOutcome, isDestroyed, type Cause, type Outcome } from '../../../core/fate/outcome';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { annotationOf } from '../../../core/kubernetes/object';
import { asStatefulSet, dropsReplicas } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, isCrd, isVolume, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { isRebound, isVacated } from './rebindings';
import {
  dataAtRiskOf,
  isLetGo,
  isRemovedWithItsDriver,
  servesNoData,
  severityOfLoss,
  type DataAtRisk,
} from './data-at-risk';
import { deletedEssentialPart } from './essential-parts';
import { abandonedData } from './external-data';
import { deletedManagedNamespace } from './managed-namespaces';
import { reclaimOfReplicas } from './reclaim';
import { handsClaimsOn, isBypassed } from './same-storage';
import {
  describeClassUsers,
  describeNamespaceMove,
  isOfStatefulSet,
  isReplaced,
  isStillNeeded,
  isUsedFromGit,
} from './still-needed';

const LET_GO =
  'Its data stays. If that is the plan, waive this, and delete it by hand once nothing needs it.';

const DELETE_BY_HAND = 'Its data stays. Delete it by hand once nothing needs it.';

const THEN_WAIVE =
  'After that, this change leaves it in the cluster with its data, and passes once you waive that with `stowage accept`.';

/** The protections keep the data. If it is still needed, leaving it behind is an error all the same. */
function safeWayOf(resource: Resource, data: DataAtRisk, comparison: Comparison): string {
  const isStorage = isClaim(resource) || isVolume(resource) || data.isExternal;
  const needsWaiver =
    data.safeWay.includes(PROTECTIONS) &&
    severityOfLoss(data) !== 'warning' &&
    !isOfStatefulSet(resource, comparison) &&
    (isStorage
      ? isStillNeeded(resource, comparison)
      : resource.kind !== 'Namespace' && !isCrd(resource) && comparison.pairOf(resource.owner).after);
  return needsWaiver ? `${data.safeWay} ${THEN_WAIVE}` : data.safeWay;
}

function leftGit(resource: Resource, outcome: Outcome, data: DataAtRisk, comparison: Comparison): Risk {
  const { object, target, renderedBy } = resource;
  const owner = comparison.pairOf(resource.owner).after;
  const risk: Risk = {
    // A removed object has no line of its own, so the finding points at its Application.
    subject: { ...resource, locate: () => owner?.locate([]) ?? {} },
    severity: severityOfLoss(data),
    message: `${target} leaves Git and ${describeOutcome(outcome)}.`,
    hint: safeWayOf(resource, data, comparison),
  };
  if (isBypassed(resource, comparison)) {
    const message = `${risk.message} The volume has reclaim policy Retain, and its pods mount the same folder in another way.`;
    return { ...risk, severity: 'warning', message, hint: 'Its data stays where it is.' };
  }
  if (outcome.fate === 'deleted' && handsClaimsOn(resource, comparison)) {
    const message = `${risk.message} Its claims stay, and the workload that takes its place mounts them.`;
    return { ...risk, severity: 'warning', message, hint: 'Leave its claims in the cluster.' };
  }
  if (outcome.fate !== 'orphaned') return { ...risk, message: `${risk.message} ${data.loss}` };

  let message = `${risk.message} It stays in the cluster, and nothing manages it.`;
  // An Application that reads this repository may sync the commit before its project has lost the right.
  if (outcome.cause === 'not-permitted' && (!renderedBy || renderedBy.localChart !== undefined)) {
    message += ` If ${owner?.target} syncs before its project has changed, it is pruned instead. ${data.loss}`;
    return { ...risk, message };
  }
  if (outcome.cause === 'prune-false' && !annotationOf(object, COMPARE_OPTIONS)?.includes('IgnoreExtraneous'))
    message += ` Without IgnoreExtraneous it keeps ${owner?.target} OutOfSync.`;
  if (isCrd(resource) || outcome.cause === 'left-hook') {
    const hint = `Leave it. Deleting it by hand is safe only once nothing needs it: ${data.loss}`;
    return { ...risk, severity: 'warning', message, hint };
  }
  // With Prune=false alone, deleting its Application would still delete it.
  const options = syncOptionsOf(object);
  const outlivesOwner = !owner || options.includes('Delete=false') || isKeptByHelm(object);
  const isGuarded = data.canBeProtected && options.includes('Prune=false') && outlivesOwner;
  if (isGuarded && isOfStatefulSet(resource, comparison)) {
    const hint = 'Leave it in the cluster: its StatefulSet goes on using it.';
    return { ...risk, severity: 'warning', message, hint };
  }
  if (
    isGuarded &&
    (isClaim(resource) || isVolume(resource) || data.isExternal) &&
    !isStillNeeded(resource, comparison)
  )
    return { ...risk, severity: 'warning', message, hint: DELETE_BY_HAND };
  if (
    !owner &&
    isLetGo(outcome, resource.owner, comparison) &&
    !isReplaced(resource, comparison) &&
    !isUsedFromGit(resource, comparison)
  )
    return { ...risk, severity: 'warning', message, hint: DELETE_BY_HAND };
  // Where the whole cluster is known, a namespace is in Git for the claims that others put into it.
  const staysForGood = outcome.cause !== 'no-automated-pruning';
  if (
    resource.kind === 'Namespace' &&
    staysForGood &&
    (!comparison.after.isComplete ||
      servesNoData(resource, comparison.before) ||
      isVacated(resource.name, comparison))
  )
    return { ...risk, severity: 'warning', message, hint: DELETE_BY_HAND };
  return { ...risk, message, hint: isGuarded ? LET_GO : risk.hint };
}

function removedOrMoved({ before, after }: Pair<Resource>, comparison: Comparison): Risk | [] {
  const outcome = comparison.fateOf({ before, after });
  if (!before || !outcome || outcome.cause === 'never-synced') return [];
  if (after && outcome.cause !== 'pruned-by-old-owner') return [];
  const data = dataAtRiskOf(before, comparison.before);
  if (!data || isRebound(before, comparison)) return [];
  const release = isRemovedWithItsDriver(before, comparison) ? before.renderedBy : undefined;
  const supersededBy = release && [{ rule: 'driver-removed', subject: release }];
  if (!after) {
    const risk = leftGit(before, outcome, data, comparison);
    const message = risk.message + describeClassUsers(before, comparison.after);
    const hint = describeNamespaceMove(before, comparison) + risk.hint;
    return { ...risk, message, hint, states: [outcome.cause], supersededBy };
  }
  const losesData = data.holdsData && isDestroyed(comparison.fateOfData({ before, after }));
  return {
    subject: after,
    states: [outcome.cause, before.owner?.target],
    supersededBy,
    severity: losesData ? severityOfLoss(data) : 'warning',
    message: `${after.target} moves from ${before.owner?.target} to ${after.owner?.target}. At worst it ${describeOutcome(outcome)}. ${losesData ? data.loss : 'Volumes are not affected.'}`,
    hint: `To rule that out, ${firstMerge(`gives it ${PROTECTIONS}`)}.`,
  };
}

/** The API server refuses to drop the version of a CRD in which its objects are stored. */
function removedStorageVersion({ before, after }: Required<Pair<Resource>>): Risk | [] {
  const stored = isCrd(before) ? before.versions.find(({ storage }) => storage)?.name : undefined;
  if (stored === undefined || !isCrd(after) || after.versions.some(({ name }) => name === stored)) return [];
  const message = `${after.target} loses the version ${stored}, in which objects are stored. The sync will fail.`;
  const hint = 'Go through a release that has both versions, and migrate the stored objects.';
  return { subject: after, states: [stored], supersedes: ['crd-version-dropped'], message, hint };
}

function removedReplicas(pair: Required<Pair<Resource>>, comparison: Comparison): Risk | [] {
  const [before, after] = [pair.before, pair.after].map(({ object }) => asStatefulSet(object));
  if (!before || !after || !dropsReplicas(before, after)) return [];
  const outcome = comparison.fateOfClaims(pair);
  if (outcome?.fate !== 'deleted') return [];
  const step =
    before.firstOrdinal === after.firstOrdinal
      ? `scales from ${before.replicas} to ${after.replicas} replicas`
      : `numbers its replicas from ${after.firstOrdinal} instead of ${before.firstOrdinal}`;
  return {
    subject: pair.after,
    states: [before.replicas, after.replicas, before.firstOrdinal, after.firstOrdinal],
    message: `${pair.after.target} ${step}. The claim of each removed replica ${describeOutcome(outcome)}. ${reclaimOfReplicas(pair.before, comparison.before)}`,
    hint: `Move the data, or ${firstMerge('sets whenScaled to Retain')}.`,
  };
}

const SPECIFIC_RULES: Partial<Record<Cause, readonly string[]>> = {
  'pruned-by-old-owner': ['object-removed'],
  released: ['volume-released'],
  forced: ['immutable-field'],
};

export const objectRemoved = defineRule('object-removed', 'diff', {
  why: 'A class, namespace, CRD, volume, claim, CSIDriver, StatefulSet with claims or custom resource that holds data is removed, renamed or moved. It is then deleted, or left behind with no owner. A custom resource holds data if its spec asks for storage, if it installs a chart with claims, or if it stands for a bucket, a database or a topic at a provider. Pointing it at another bucket, database or topic counts as a removal. Deleting a part that Argo CD itself needs is reported too. It is a warning where a setting keeps a pool, a snapshot or the data at a provider, for a release whose claims are only a guess, for a claim or volume with `Prune=false,Delete=false` that nothing uses or replaces, for a retained share that its pods go on mounting in another way, for a StatefulSet whose successor mounts its claims, and for a namespace that stays and served only charts without data. In a hand-written repository it is also a warning if an Application is removed, and its data stays in the cluster and is not replaced.',
  fix: 'Keep it until nothing needs it. A rename is a removal: the data stays with the old name.',
  change: (comparison) => [
    ...comparison.objects.flatMap((pair) => removedOrMoved(pair, comparison)),
    ...comparison.objects.flatMap((pair) => deletedEssentialPart(pair, comparison)),
    ...comparison.objects.flatMap((pair) => deletedManagedNamespace(pair, comparison)),
    ...inBoth(comparison.objects).flatMap((pair) => abandonedData(pair, comparison)),
    ...inBoth(comparison.objects).flatMap(removedStorageVersion),
    ...inBoth(comparison.objects).flatMap((pair) => removedReplicas(pair, comparison)),
  ],
});

export const objectDestroyed = defineRule('object-destroyed', 'diff', {
  why: 'An object that holds data stays in Git and is deleted all the same: with its namespace, CRD or Application, as a hook, by Force and Replace, or for an owner reference that was copied from elsewhere.',
  fix: 'Remove the cause that the finding names, or move the data first.',
  change: (comparison) =>
    inBoth(comparison.objects).flatMap((pair) => {
      const { before, after } = pair;
      const outcome = comparison.fateOf(pair);
      if (!outcome || !(isDestroyed(outcome) || outcome.fate === 'waits')) return [];
      const data = dataAtRiskOf(before, comparison.before);
      if (!data || (!data.holdsData && outcome.fate === 'recreated')) return [];
      if (after.kind === 'StatefulSet' && !isDestroyed(comparison.fateOfClaims(pair))) return [];
      return {
        subject: after,
        states: [outcome.cause],
        severity: severityOfLoss(data),
        supersededBy: SPECIFIC_RULES[outcome.cause],
        message: `${after.target} stays in Git, but ${describeOutcome(outcome)}. ${data.loss}`,
        hint: `Take that cause out of the change.${outcome.cause === 'replaced' ? ` ${TAKE_FORCE_OFF}` : ''}`,
      };
    }),
});
