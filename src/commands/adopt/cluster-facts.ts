import { driverOf } from '../../../charts/drivers/lookup';
import type { ClusterConfig } from '../../../charts/props/cluster';
import { isLocal } from '../../../core/argocd/names';
import { sameData, textAt, unique, unlessEmpty, type Data } from '../../../core/data';
import { DEFAULT_KUBELET_DIR, type ClusterFacts } from '../../../core/facts';
import { isDefaultClass } from '../../../core/kubernetes/object';
import { atLeast } from '../../../core/versions';
import type { WrittenResource } from '../../load/manifests/documents';
import { defined } from './props';
import type { Selection } from './selection';

/** The kubelet directory, where every driver that takes one is given the same. */
function sharedKubeletDir({ charts }: Selection): string | undefined {
  const directories = charts.flatMap(({ release }) => {
    const { installation } = release;
    const key = driverOf(release)?.chart?.kubeletDir;
    if (key === undefined) return [];
    return [atLeast(installation.version, key.since) ? textAt(installation.values, key.path) : undefined];
  });
  const [directory, ...others] = unique(directories);
  return others.length === 0 && /^\/.*[^/]$/.test(directory ?? '') && directory !== DEFAULT_KUBELET_DIR
    ? directory
    : undefined;
}

/** The distribution's classes, where the input shows that another is the default than it ships with. */
function builtinClasses(
  everything: readonly WrittenResource[],
  facts: ClusterFacts,
): ClusterFacts['builtinClasses'] {
  return facts.builtinClasses.map((builtin) => {
    const found = everything.find(({ target }) => target === `StorageClass/${builtin.name}`);
    const isDefault = found ? isDefaultClass(found.object) : builtin.default;
    return (isDefault ?? false) === (builtin.default ?? false) ? builtin : { ...builtin, default: isDefault };
  });
}

export interface Observed {
  readonly facts: ClusterFacts;
  /** The keys of the cluster file that lead from the assumed facts to these. */
  readonly config: Data;
}

/** `assumed` are the facts by the repository's defaults and the flags, and `defaults` is what gave them. */
export function observeFacts(
  selection: Selection,
  everything: readonly WrittenResource[],
  assumed: ClusterFacts,
  defaults: ClusterConfig,
): Observed {
  const { namespace, destination, namePrefix } = selection.placement;
  const facts = {
    ...assumed,
    kubeletDir: sharedKubeletDir(selection) ?? assumed.kubeletDir,
    builtinClasses: builtinClasses(everything, assumed),
    argocd: { ...assumed.argocd, ...selection.placement },
  };
  const unless = <T>(value: T, fallback: T): T | undefined => (sameData(value, fallback) ? undefined : value);
  const argocd = defined({
    namespace: unless(namespace, assumed.argocd.namespace),
    destination: unless(destination, assumed.argocd.destination),
    namePrefix: unless(
      namePrefix,
      defaults.argocd?.namePrefix ?? (isLocal(destination) ? '' : `${assumed.name}-`),
    ),
  });
  const config = defined({
    kubeletDir: unless(facts.kubeletDir, assumed.kubeletDir),
    builtinClasses: unless(facts.builtinClasses, assumed.builtinClasses),
    argocd: unlessEmpty(argocd),
  });
  return { facts, config };
}
