import { canonical, unique } from '../../../core/data';
import { applyModeOf } from '../../../core/fate/applying';
import { asSent } from '../../../core/fate/patching';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { isSameWhenStored } from '../../../core/kubernetes/normal-form';
import { bytesOf } from '../../../core/kubernetes/quantity';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { isMisspelling } from '../../../core/suggest';
import { dataKindOf } from '../../../systems';
import type { ClaimSet, DataKind, Dropping } from '../../../systems/common/data-kind';
import { REFUSING_RULES } from './data-at-risk';
import { claimSetsOf, classNamed, defaultClassOf, finderIn, reclaimOfClasses } from './reclaim';

/** A change in a custom resource that cannot be applied to its existing claims. */
interface ClaimChange {
  /** What the custom resource does, such as `shrinks spec.storage from 2Gi to 1Gi`. */
  readonly event: string;
  readonly effect: string;
  readonly safeWay: string;
  readonly state: readonly [claimSet: string, setting: string, before: unknown, after: unknown];
  readonly isHarmful: boolean;
}

const REFUSED = 'The operator refuses that, so the change does not land.';
const IGNORED =
  'A claim that exists cannot follow: the operator fails, or leaves it as it is, and the data does not move.';
const WHEN_DROPPED: Readonly<Record<Exclude<Dropping, 'handed-over'>, string>> = {
  deleted: 'The operator deletes those claims.',
  left: 'Those claims stay behind with the data, and whatever takes their place starts empty.',
  refused: REFUSED,
  drained:
    'The operator first moves their data to the nodes that remain, if those have room, and then deletes them.',
  unknown: 'Its operator is not known, and may delete those claims or start again on empty storage.',
};

function droppedClaims(
  before: ClaimSet,
  after: ClaimSet | undefined,
  how: Dropping,
  cluster: Cluster,
): ClaimChange | [] {
  if (how === 'handed-over') return [];
  return {
    event: after
      ? `goes from ${before.shards} to ${after.shards} shards, and gives up their claims of ${before.field}`
      : `no longer has the claims ${before.name} of ${before.field}`,
    effect:
      WHEN_DROPPED[how] + (how === 'deleted' ? ` ${reclaimOfClasses([before.className], cluster)}` : ''),
    safeWay: 'Keep the claims under their names. To replace them, add the new ones and move the data first.',
    state: [before.name, 'shards', before.shards ?? 1, after?.shards ?? 0],
    isHarmful: how !== 'drained',
  };
}

const MISSPELT_CLASS = {
  effect: 'Git has no class of the old name, so this looks like the repair of a typo.',
  safeWay:
    'If the claims are Pending, delete them after the merge, so that the operator makes them again. If they are Bound, keep the old class.',
  isHarmful: false,
};

const repairsClassName = (from = '', to = '', base: Cluster): boolean =>
  isMisspelling(from, to) && classNamed(to, base) !== undefined && classNamed(from, base) === undefined;

function changedSettings(
  before: ClaimSet,
  after: ClaimSet,
  kind: DataKind,
  comparison: Comparison,
): ClaimChange[] {
  const change = (setting: string, from: unknown, to: unknown, unset = 'none'): ClaimChange => {
    const show = (value: unknown): string =>
      typeof value === 'string' ? value : value ? canonical(value) : unset;
    return {
      event: `changes the ${setting} of ${after.field} from ${show(from)} to ${show(to)}`,
      effect: kind.refusesChanges ? REFUSED : IGNORED,
      safeWay: 'Keep the old value, and move the data to new claims by a replica or a restore.',
      state: [before.name, setting, from, to],
      isHarmful: true,
    };
  };
  const changes = Object.keys(after.fixed)
    .filter((key) => !isSameWhenStored(key, before.fixed[key], after.fixed[key]))
    .map((key) => change(key, before.fixed[key], after.fixed[key]));

  const [oldClass, newClass] = [before, after].map(
    ({ className }) => className ?? defaultClassOf(comparison.before),
  );
  // If Git does not show the default class, it may be the same class that the other side sets.
  const isHarmful = kind.refusesChanges === true || (oldClass !== undefined && newClass !== undefined);
  const isRepair = !kind.refusesChanges && repairsClassName(oldClass, newClass, comparison.before);
  if (oldClass !== newClass)
    changes.push({
      ...change('class', oldClass, newClass, 'the default'),
      isHarmful,
      ...(isRepair && MISSPELT_CLASS),
    });

  const growth = bytesOf(after.size) - bytesOf(before.size);
  const resize = change('size', before.size, after.size);
  if (growth < 0)
    changes.push({ ...resize, event: `shrinks ${after.field} from ${before.size} to ${after.size}` });
  if (growth > 0 && oldClass && classNamed(oldClass, comparison.after)?.allowVolumeExpansion === false) {
    const effect = `StorageClass/${oldClass} does not allow expansion, so the claims keep their size.`;
    const safeWay = 'Give the class allowVolumeExpansion: true, if its driver can grow volumes.';
    changes.push({ ...resize, effect, safeWay, isHarmful: false });
  }
  return changes;
}

function changedClaims({ before, after }: Required<Pair<Resource>>, comparison: Comparison): Risk | [] {
  const kind = dataKindOf(after.object);
  const outcome = kind && comparison.fateOf({ before, after });
  if (!kind || !outcome || outcome.fate === 'orphaned') return [];
  const { object } = asSent(before, after);
  const newSets = claimSetsOf({ ...after, object }, comparison.after);
  const changes = claimSetsOf(before, comparison.before).flatMap((oldSet) => {
    const newSet = newSets.find(({ name }) => name === oldSet.name);
    if (newSet && (newSet.shards ?? 1) >= (oldSet.shards ?? 1))
      return changedSettings(oldSet, newSet, kind, comparison);
    const how = kind.whenDropped?.(oldSet, object, finderIn(comparison.after)) ?? 'left';
    return droppedClaims(oldSet, newSet, how, comparison.before);
  });
  if (changes.length === 0) return [];
  const texts = (key: 'event' | 'effect' | 'safeWay'): string[] =>
    unique(changes.map((change) => change[key]));
  const forced = applyModeOf(after, before).isForced
    ? ' If the change is refused as invalid, Force=true has Argo CD delete the object and make it again.'
    : '';
  return {
    subject: after,
    states: changes.map(({ state }) => state),
    at: ['values'],
    supersededBy: outcome.fate === 'updated' ? [] : [...REFUSING_RULES, 'object-destroyed'],
    severity: changes.some(({ isHarmful }) => isHarmful) ? 'error' : 'warning',
    message: `${after.target} ${texts('event').join(', and ')}. ${texts('effect').join(' ')}${forced}`,
    hint: kind.replacing ?? texts('safeWay').join(' '),
  };
}

export const claimsChanged = defineRule('claims-changed', 'diff', {
  why: 'A custom resource changes the claims that its operator makes, in a way that existing claims do not allow: a claim template, node set, instance set, pool or shard is renamed, removed or made ephemeral, or it gets a smaller size or another class. It is a warning where the operator moves the data first, where the old class is a default that Git does not show or a misspelling of the new one, and where claims grow in a class that does not allow it.',
  fix: 'Keep the names and settings of the claims. Add new ones beside them, and move the data first.',
  change: (comparison) => inBoth(comparison.objects).flatMap((pair) => changedClaims(pair, comparison)),
});
