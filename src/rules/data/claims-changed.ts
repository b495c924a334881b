import { canonical, sameData, unique } from '../../../core/data';
import { applyModeOf } from '../../../core/fate/applying';
import { asSent } from '../../../core/fate/patching';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { bytesOf } from '../../../core/kubernetes/quantity';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { dataKindOf } from '../../../systems';
import type { ClaimSet, DataKind, Dropping } from '../../../systems/common/data-kind';
import { REFUSING_RULES } from './data-at-risk';
import { claimSetsOf, finderIn } from './operated';
import { classNamed, defaultClassOf, reclaimOfClasses } from './reclaim';

interface Problem {
  /** What the object does, such as `shrinks spec.storage from 2Gi to 1Gi`. */
  readonly event: string;
  readonly effect: string;
  readonly safeWay: string;
  /** The name of the claims, a setting of theirs, and its old and new value. Waivers digest this. */
  readonly state: readonly unknown[];
  readonly isHarmful: boolean;
}

const REFUSED = 'The operator refuses that, so the change does not land.';
const DROPPINGS: Readonly<Record<Exclude<Dropping, 'handed-over'>, string>> = {
  deleted: 'The operator deletes those claims.',
  left: 'Those claims stay behind with the data, and whatever takes their place starts empty.',
  refused: REFUSED,
  drained:
    'The operator first moves their data to the nodes that remain, if those have room, and then deletes them.',
  unknown: 'Its operator is not known, and may delete those claims or start again on empty storage.',
};

function dropped(old: ClaimSet, fresh: ClaimSet | undefined, how: Dropping, cluster: Cluster): Problem[] {
  if (how === 'handed-over') return [];
  const reclaim = how === 'deleted' ? ` ${reclaimOfClasses([old.className], cluster)}` : '';
  return [
    {
      event: fresh
        ? `goes from ${old.shards} to ${fresh.shards} shards, and gives up their claims of ${old.field}`
        : `no longer has the claims ${old.name} of ${old.field}`,
      effect: DROPPINGS[how] + reclaim,
      safeWay:
        'Keep the claims under their names. To replace them, add the new ones and move the data first.',
      state: [old.name, 'shards', old.shards ?? 1, fresh?.shards ?? 0],
      isHarmful: how !== 'drained',
    },
  ];
}

function changed(old: ClaimSet, fresh: ClaimSet, kind: DataKind, { before, after }: Comparison): Problem[] {
  const problem = (setting: string, from: unknown, to: unknown, isHarmful = true): Problem => {
    const [was, is] = [from, to].map((one) =>
      typeof one === 'string' ? one : one ? canonical(one) : 'none',
    );
    return {
      event: `changes the ${setting} of ${fresh.field} from ${was} to ${is}`,
      effect: kind.refusesChanges
        ? REFUSED
        : 'A claim that exists cannot follow: the operator fails, or leaves it as it is, and the data does not move.',
      safeWay: 'Keep the old value, and move the data to new claims by a replica or a restore.',
      state: [old.name, setting, from, to],
      isHarmful,
    };
  };
  const [oldClass, freshClass] = [old, fresh].map(({ className }) => className ?? defaultClassOf(before));
  // The default class, which Git does not tell, may be the very one that the other side names.
  const isCertain = kind.refusesChanges === true || (oldClass !== undefined && freshClass !== undefined);
  const growth = bytesOf(fresh.size) - bytesOf(old.size);
  const problems = Object.keys(fresh.fixed)
    .filter((key) => !sameData(old.fixed[key], fresh.fixed[key]))
    .map((key) => problem(key, old.fixed[key], fresh.fixed[key]));
  if (oldClass !== freshClass)
    problems.push(problem('class', oldClass ?? 'the default', freshClass ?? 'the default', isCertain));
  if (growth < 0)
    problems.push({
      ...problem('size', old.size, fresh.size),
      event: `shrinks ${fresh.field} from ${old.size} to ${fresh.size}`,
    });
  if (growth > 0 && oldClass && classNamed(oldClass, after)?.allowVolumeExpansion === false)
    problems.push({
      ...problem('size', old.size, fresh.size, false),
      effect: `StorageClass/${oldClass} does not allow expansion, so the claims keep their size.`,
      safeWay: 'Give the class allowVolumeExpansion: true, if its driver can grow volumes.',
    });
  return problems;
}

function onObject({ before, after }: Required<Pair<Resource>>, comparison: Comparison): Risk[] {
  const kind = dataKindOf(after.object);
  const outcome = comparison.fateOf({ before, after });
  if (!kind || !outcome) return [];
  const { object } = asSent(before, after);
  const sets = claimSetsOf({ ...after, object }, comparison.after);
  const problems = claimSetsOf(before, comparison.before).flatMap((old) => {
    const fresh = sets.find(({ name }) => name === old.name);
    if (fresh && (fresh.shards ?? 1) >= (old.shards ?? 1)) return changed(old, fresh, kind, comparison);
    const how = kind.whenDropped?.(old, object, finderIn(comparison.after)) ?? 'left';
    return dropped(old, fresh, how, comparison.before);
  });
  if (problems.length === 0) return [];
  const all = (key: 'event' | 'effect' | 'safeWay'): string[] =>
    unique(problems.map((problem) => problem[key]));
  const forced = applyModeOf(after, before).isForced
    ? ' If the change is refused as invalid, Force=true has Argo CD delete the object and make it again.'
    : '';
  return [
    {
      subject: after,
      states: [after.namespace, problems.map(({ state }) => state)],
      at: ['values'],
      supersededBy: outcome.fate === 'updated' ? [] : [...REFUSING_RULES, 'object-destroyed'],
      severity: problems.some(({ isHarmful }) => isHarmful) ? 'error' : 'warning',
      message: `${after.target} ${all('event').join(', and ')}. ${all('effect').join(' ')}${forced}`,
      hint: kind.replacing ?? all('safeWay').join(' '),
    },
  ];
}

export const claimsChanged: Rule = {
  id: 'claims-changed',
  stage: 'diff',
  severity: 'error',
  why: 'A custom resource changes the claims that its operator makes, in a way that they cannot follow: a claim template, node set, instance set, pool or shard is renamed, removed or made ephemeral, or it gets a smaller size or another class. It is a warning where the operator moves the data first, where the old class is a default that Git does not tell, and where claims grow in a class that does not allow it.',
  fix: 'Keep the names and settings of the claims. Add new ones beside them, and move the data first.',
  change: (comparison) => inBoth(comparison.objects).flatMap((pair) => onObject(pair, comparison)),
};
