import { firstMerge } from '../../../core/advice';
import { COMPARE_OPTIONS, isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { annotationOf } from '../../../core/kubernetes/object';
import { asStatefulSet, dropsReplicas } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import { isCrd, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { reclaimOfReplicas } from './reclaim';
import { GUARDS, prunesByItself, dataAtRiskOf } from './data-at-risk';
import { severityOfLoss } from './loss-severity';

const LET_GO =
  'Its data stays. If that is the plan, waive this, and delete it by hand once nothing needs it.';

/** The word that stored waivers have in their digests. `fate` says what really happens. */
function waiverState(resource: Resource, comparison: Comparison): string {
  const options = syncOptionsOf(resource.object);
  const owner = comparison.pairOf(resource.owner).after;
  if (owner) {
    if (options.includes('Prune=false')) return 'orphaned';
    return prunesByItself(owner) && !options.includes('Prune=confirm')
      ? 'deleted'
      : 'deleted at the next sync that prunes';
  }
  const isKept = options.includes('Delete=false') || isKeptByHelm(resource.object) || isCrd(resource);
  return resource.owner?.cascades && !isKept ? 'deleted' : 'orphaned';
}

function removal({ before, after }: Pair<Resource>, comparison: Comparison): Risk[] {
  const outcome = comparison.fateOf({ before, after });
  const stakes = before && outcome && dataAtRiskOf(before, comparison.before);
  const owner = comparison.pairOf(before?.owner).after;
  if (!before || !outcome || !stakes || outcome.cause === 'never-synced') return [];
  // Where the whole cluster is known, a chart that goes with its Application is one finding, and not one for each object.
  const release = comparison.before.isComplete && !owner ? before.renderedBy : undefined;
  const supersededBy = release && [{ rule: 'driver-removed', subject: release }];
  const states = [
    [before.object.metadata.namespace, waiverState(before, comparison)],
    after?.owner?.target,
  ] as const;
  if (after && outcome.cause !== 'pruned-by-old-owner') return [];
  if (after) {
    const losesData = stakes.holdsData && isDestroyed(comparison.fateOfData({ before, after }));
    return [
      {
        subject: after,
        states,
        supersededBy,
        severity: losesData ? severityOfLoss(before, stakes, comparison) : 'warning',
        message: `${after.target} moves from ${before.owner?.target} to ${after.owner?.target}. At worst it ${describeOutcome(outcome)}. ${losesData ? stakes.loss : 'Volumes are not affected.'}`,
        hint: `To rule that out, ${firstMerge(`gives it ${GUARDS}`)}.`,
      },
    ];
  }
  // An Application that reads this repository may sync the commit before its project has lost the right.
  const isReadFromGit = !before.renderedBy || before.renderedBy.localChart !== undefined;
  const mayBePruned = outcome.cause === 'not-permitted' && isReadFromGit;
  const stays = outcome.fate === 'orphaned';
  const isHarmless = stays && !mayBePruned && (isCrd(before) || outcome.cause === 'left-hook');
  const race = mayBePruned
    ? ` If ${owner?.target} syncs before its project has changed, it is pruned instead. ${stakes.loss}`
    : '';
  const isExtraneous =
    outcome.cause === 'prune-false' &&
    !annotationOf(before.object, COMPARE_OPTIONS)?.includes('IgnoreExtraneous');
  // The safe way has been taken. With Prune=false alone, deleting its Application would still delete it.
  const options = syncOptionsOf(before.object);
  const outlivesOwner = !owner || options.includes('Delete=false') || isKeptByHelm(before.object);
  const isGuarded =
    stays &&
    !mayBePruned &&
    stakes.safeWay.includes(GUARDS) &&
    options.includes('Prune=false') &&
    outlivesOwner;
  const drift = isExtraneous ? ` Without IgnoreExtraneous it keeps ${owner?.target} OutOfSync.` : '';
  return [
    {
      // What has left has no line of its own, so the finding points at its Application.
      subject: { ...before, locate: () => owner?.locate([]) ?? {} },
      states,
      supersededBy,
      severity: isHarmless ? 'warning' : severityOfLoss(before, stakes, comparison),
      message: `${before.target} leaves Git and ${describeOutcome(outcome)}. ${stays ? 'It stays in the cluster, and nothing manages it.' : stakes.loss}${race}${drift}`,
      hint: isHarmless
        ? `Leave it. Deleting it by hand is safe only once nothing needs it: ${stakes.loss}`
        : isGuarded
          ? LET_GO
          : stakes.safeWay,
    },
  ];
}

/** Objects that are stored in a version cannot be read without it, and the API server refuses to drop it. */
function removedVersion({ before, after }: Required<Pair<Resource>>): Risk[] {
  const stored = isCrd(before) ? before.versions.find(({ storage }) => storage)?.name : undefined;
  if (stored === undefined || !isCrd(after) || after.versions.some(({ name }) => name === stored)) return [];
  return [
    {
      subject: after,
      states: [stored, undefined],
      message: `${after.target} loses the version ${stored}, in which objects are stored. The sync will fail.`,
      hint: 'Go through a release that has both versions, and migrate the stored objects.',
    },
  ];
}

function scaledAwayClaims(pair: Required<Pair<Resource>>, comparison: Comparison): Risk[] {
  const [old, fresh] = [pair.before, pair.after].map(({ object }) => asStatefulSet(object));
  const outcome = old && fresh && dropsReplicas(old, fresh) ? comparison.fateOfClaims(pair) : undefined;
  if (!old || !fresh || outcome?.fate !== 'deleted') return [];
  const isShifted = old.firstOrdinal !== fresh.firstOrdinal;
  const step = isShifted
    ? `numbers its replicas from ${fresh.firstOrdinal} instead of ${old.firstOrdinal}`
    : `scales from ${old.replicas} to ${fresh.replicas} replicas`;
  return [
    {
      subject: pair.after,
      states: [old.replicas, fresh.replicas, old.firstOrdinal, fresh.firstOrdinal],
      message: `${pair.after.target} ${step}. The claim of each that goes ${describeOutcome(outcome)}. ${reclaimOfReplicas(pair.before, comparison.before)}`,
      hint: `Move the data, or ${firstMerge('sets whenScaled to Retain')}.`,
    },
  ];
}

export const objectRemoved: Rule = {
  id: 'object-removed',
  stage: 'diff',
  severity: 'error',
  why: 'A class, namespace, CRD, volume, claim, CSIDriver, StatefulSet with claims or custom resource that holds data is removed, renamed or moved. It is deleted, or left behind with no owner. A custom resource of an unknown kind counts by the storage in its spec. Where its own setting keeps a pool or a snapshot, this is a warning.',
  fix: 'Keep it until no volume needs it. A rename is a removal: volumes keep the old name.',
  change: (comparison) => [
    ...comparison.objects.flatMap((pair) => removal(pair, comparison)),
    ...inBoth(comparison.objects).flatMap((pair) => [
      ...removedVersion(pair),
      ...scaledAwayClaims(pair, comparison),
    ]),
  ],
};
