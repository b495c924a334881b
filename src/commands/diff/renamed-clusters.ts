import type { Pair } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';

export const hasRoot = ({ written }: Cluster): boolean => written.some(({ syncsItself }) => syncsItself);

/** Each removed cluster with the new one that has most of its components and classes, and may be its new name. */
export function renamedClusters(touched: readonly Required<Pair<Cluster>>[]): Required<Pair<Cluster>>[] {
  const added = touched.filter(({ before }) => !hasRoot(before)).map(({ after }) => after);
  const targetsOf = ({ releases, storageClasses }: Cluster): Set<string> =>
    new Set([...releases.map(({ chartName }) => chartName), ...storageClasses.map(({ target }) => target)]);
  return touched
    .filter(({ before, after }) => hasRoot(before) && !hasRoot(after))
    .flatMap(({ before }) => {
      const old = targetsOf(before);
      const shared = added.map(
        (cluster) => [...targetsOf(cluster)].filter((target) => old.has(target)).length,
      );
      const most = Math.max(1, ...shared);
      const [after] = shared.includes(most) ? added.splice(shared.indexOf(most), 1) : [];
      return after ? { before, after } : [];
    });
}
