import { groupBy } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { dataKindOf } from '../../../systems';
import type { ClaimSet, FindObjects } from '../../../systems/common/data-kind';
import { reclaimOfClasses } from './reclaim';

const byKind = once(({ resources }: Cluster) => groupBy(resources, ({ kind }) => kind));

export function finderIn(cluster?: Cluster): FindObjects {
  return (kind) =>
    (cluster &&
      byKind(cluster)
        .get(kind)
        ?.map(({ object }) => object)) ??
    [];
}

/** The claims that an operator makes for an object. */
export function claimSetsOf({ object }: Resource, cluster?: Cluster): ClaimSet[] {
  return dataKindOf(object)?.claims?.(object, finderIn(cluster)) ?? [];
}

/** What deleting their object does to these claims. */
export function describeRetention(all: readonly ClaimSet[], cluster?: Cluster): string {
  const groups = [...groupBy(all, ({ because }) => because).values()];
  const sentences = groups.map((sets) => {
    const [{ areDeleted, because }] = sets;
    const fields = [...new Set(sets.map(({ field }) => field))].join(', ');
    const claims = groups.length > 1 ? `The claims of ${fields}` : 'Its claims';
    const classes = sets.map(({ className }) => className);
    const reclaim = reclaimOfClasses(classes, cluster);
    if (areDeleted === undefined)
      return `The storage that it asks for in ${fields} may go with it: ${because}. ${reclaim}`;
    return areDeleted
      ? `${claims} go with it, because ${because}. ${reclaim}`
      : `${claims} stay behind, because ${because}, and a successor under another name starts empty.`;
  });
  return sentences.join(' ');
}
