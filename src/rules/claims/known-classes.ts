import { allows } from '../../../core/kubernetes/rbac';
import type { Cluster } from '../../../core/model/cluster';
import { hiddenClassesOf } from '../../../charts/drivers/lookup';

export function classNamesOf({ storageClasses, facts, releases }: Cluster): string[] {
  return [...storageClasses, ...facts.builtinClasses, ...hiddenClassesOf(releases)].map(({ name }) => name);
}

/** False where a class may come from what is not rendered, or from an operator that may make classes. */
export function holdsAllClasses(cluster: Cluster): boolean {
  return (
    cluster.isComplete &&
    cluster.uncheckedInputs.length === 0 &&
    cluster.rendered.length === cluster.releases.length &&
    !cluster.ofKind('ClusterRole').some(({ object }) => allows(object, 'create', 'storageclasses'))
  );
}
