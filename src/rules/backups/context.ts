/* Tells which changes can only be judged with the claims and the schedules of other Applications. */
import { canonical, mapAt, sameData, valueAt } from '../../../core/data';
import { isChanged, latest, type Pair } from '../../../core/fate/transition';
import { groupKindOf } from '../../../core/kubernetes/object';
import { podTemplatePath } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import { isClaim, isClass, isVolume, isWorkload, type Resource } from '../../../core/model/resource';
import { BACKUP_TOOLS } from '../../../systems';
import { datasetsOf } from '../data/datasets';
import { claimSetsOf } from '../data/reclaim';
import { lossesIn } from './losses';
import { mentionsBackups } from './marks';

/** The keys that change with each new version, or with a size, and by which no backup selects. */
const ROUTINE_KEYS =
  /^(image(Name)?|tag|targetRevision|chart|size|requests|limits|helm\.sh\/chart|app\.kubernetes\.io\/version)$|checksum/i;

const withoutRoutine = (value: unknown): string | undefined =>
  JSON.stringify(JSON.parse(canonical(value ?? null)), (key, item: unknown) =>
    ROUTINE_KEYS.test(key) ? undefined : item,
  );

export const isToolPart = (resource: Resource): boolean => BACKUP_TOOLS.some((tool) => tool.isPart(resource));

/** The fields by which a backup may select or copy the object's data. Undefined if it has no data. */
function traitsOf(resource: Resource): unknown {
  const { object } = resource;
  const { labels, annotations } = object.metadata;
  if (isClaim(resource) || isClass(resource) || isVolume(resource)) return object;
  if (resource.kind === 'Namespace') return labels;
  if (!isWorkload(resource)) {
    const claimSets = groupKindOf(object).group === '' ? [] : claimSetsOf(resource);
    return claimSets.length > 0 ? [labels, annotations, claimSets] : undefined;
  }
  const volumes = resource.pod.volumes.flatMap(({ persistentVolumeClaim, written }) =>
    persistentVolumeClaim ? [written] : [],
  );
  const templates = valueAt(object, 'spec.volumeClaimTemplates');
  if (volumes.length === 0 && templates === undefined) return undefined;
  const pod = mapAt(object, podTemplatePath(object) ?? []).metadata;
  return [labels, pod, volumes, templates, valueAt(object, 'spec.replicas') === 0];
}

const differs = <T>({ before, after }: Pair<T>, view: (side: T) => unknown): boolean =>
  withoutRoutine(before && view(before)) !== withoutRoutine(after && view(after));

function changesTool(pair: Pair<Release>, comparison: Comparison): boolean {
  const { knownChart, chartName } = latest(pair);
  if (!pair.before || !mentionsBackups(knownChart ?? chartName)) return false;
  // The objects of a rendered chart show what its values do.
  const isRendered = comparison.after.rendered.some(({ release }) => release === pair.after);
  return !isRendered && differs(pair, ({ values }) => values);
}

/** Whether a backup or its tool changes, or data arrives that must have a backup. */
export function changesBackups(comparison: Comparison): boolean {
  const { before, after, objects } = comparison;
  const claimsIn = (cluster: Cluster): unknown =>
    datasetsOf(cluster).map(({ key, claims }) => [key, claims.length]);
  return (
    objects.some(
      (pair) =>
        [pair.before, pair.after].some((side) => side && isToolPart(side)) &&
        isChanged(pair) &&
        differs(pair, ({ object }) => object),
    ) ||
    (after.facts.requiresBackups === true && !sameData(claimsIn(before), claimsIn(after))) ||
    lossesIn(comparison).length > 0
  );
}

/** Whether data changes in a way that a backup in another Application may not follow. */
export function mayEscapeBackups(comparison: Comparison): boolean {
  return (
    comparison.objects.some((pair) => pair.before && isChanged(pair) && differs(pair, traitsOf)) ||
    comparison.releases.some((pair) => changesTool(pair, comparison))
  );
}
