import { createHash } from 'node:crypto';
import { IN_CLUSTER } from '../../core/argocd/names';
import { canonical, compareText, groupBy, listAt, sameData, unique, type Data } from '../../core/data';
import { describeOutcome } from '../../core/fate/outcome';
import { isChanged, latest, type Pair } from '../../core/fate/transition';
import type { Comparison } from '../../core/model/comparison';
import type { Release } from '../../core/model/release';
import { isApplication } from '../../core/model/resource';
import { maskOptionsFor } from '../../core/model/secret-texts';
import { isApplicationOrSet } from '../load/sources/application-loader';
import { describe, type ObjectChange } from './changes';
import { diffLines, type LineDiff } from './line-diff';
import { objectLines } from './object-text';

/** The whole of an object on both sides of a change. */
export interface ObjectDiff extends Omit<ObjectChange, 'fields'>, LineDiff {
  /** The Application or set that it is listed under. That is itself for one of those, and absent if nothing syncs it. */
  readonly application?: string;
  /** What happens to it and why, unless it is just created or updated. */
  readonly outcome?: string;
  /** Whether it differs only in what the other formats leave out, such as the labels that hold a chart's version. */
  readonly isMinor: boolean;
  readonly manualSync: boolean;
  readonly clusters: readonly string[];
}

type Entry = Omit<ObjectDiff, keyof LineDiff | 'clusters'> & {
  readonly sides: readonly (Data | undefined)[];
  readonly cluster: string;
};

function objectEntries(comparison: Comparison): Entry[] {
  const { name } = comparison.after.facts;
  return comparison.objects.flatMap((pair) => {
    const resource = latest(pair);
    // An Application is also in the cluster of its parent.
    if (resource.cluster !== name) return [];
    const [change] = describe(pair, comparison);
    if (!change && !isChanged(pair)) return [];
    const { action = 'changed', fate = 'updated', restarts = false } = change ?? {};
    const outcome = comparison.fateOf(pair);
    const isRoutine = fate === 'updated' || (fate === 'created' && action === 'added');
    const { target, namespace, owner } = resource;
    const syncer =
      pair.after && isApplication(pair.after) ? pair.after : isApplicationOrSet(resource) ? undefined : owner;
    return {
      ...{ action, target, namespace, fate, restarts },
      application: isApplicationOrSet(resource) ? target : owner?.target,
      outcome: !isRoutine && outcome?.fate === fate ? describeOutcome(outcome) : undefined,
      isMinor: !change,
      manualSync: syncer !== undefined && !syncer.automated,
      sides: [pair.before?.object, pair.after?.object],
      cluster: name || IN_CLUSTER.name,
    };
  });
}

const hasValueFiles = (release?: Release): boolean =>
  listAt(release?.source.written, 'helm.valueFiles').length > 0;

/** Values from files are in no object, so the merged values of such a release are listed as if they were one. */
function valuesEntries({ releases, after: { facts } }: Comparison): Entry[] {
  const isShown = ({ before, after }: Pair<Release>): boolean =>
    [before, after].some(hasValueFiles) && !sameData(before?.values, after?.values);
  return releases
    .filter((pair) => latest(pair).cluster === facts.name && isShown(pair))
    .map((pair) => ({
      action: pair.before && pair.after ? 'changed' : pair.after ? 'added' : 'removed',
      target: `Helm values/${latest(pair).releaseName}`,
      application: latest(pair).target,
      ...{ fate: 'updated', restarts: false, isMinor: false, manualSync: false },
      sides: [pair.before, pair.after].map((release) => release && { values: release.values }),
      cluster: facts.name || IN_CLUSTER.name,
    }));
}

/** Every object that changes, or that something happens to. What is equal in several clusters is compared once. */
export function objectDiffsOf(comparisons: readonly Comparison[]): ObjectDiff[] {
  // A set holds the values of Applications in other clusters, so a secret of one cluster is hidden in all.
  const options = maskOptionsFor(comparisons.flatMap(({ before, after }) => [before, after]));
  const entries = comparisons.flatMap((comparison) => [
    ...valuesEntries(comparison),
    ...objectEntries(comparison),
  ]);
  const alike = groupBy(entries, ({ cluster, ...entry }) =>
    createHash('sha256').update(canonical(entry)).digest('hex'),
  );
  return [...alike.values()]
    .map((group): ObjectDiff => {
      const [{ sides, cluster, ...entry }] = group;
      const [before = [], after = []] = objectLines(sides, options);
      const clusters = unique(
        group.map((member) => member.cluster),
        String,
      ).sort(compareText);
      return { ...entry, ...diffLines(before, after), clusters };
    })
    .sort((a, b) => compareText(a.target, b.target) || compareText(a.namespace ?? '', b.namespace ?? ''));
}
