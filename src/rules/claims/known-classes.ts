import { allows } from '../../../core/kubernetes/rbac';
import type { Cluster } from '../../../core/model/cluster';

export function classNamesOf({ storageClasses, facts }: Cluster): string[] {
  return [...storageClasses, ...facts.builtinClasses].map(({ name }) => name);
}

/** False where a class may come from what is not rendered, or from an operator that may make classes. */
export function holdsAllClasses(cluster: Cluster): boolean {
  return (
    cluster.isComplete &&
    cluster.unread.length === 0 &&
    cluster.rendered.length === cluster.releases.length &&
    !cluster.ofKind('ClusterRole').some(({ object }) => allows(object, 'create', 'storageclasses'))
  );
}
