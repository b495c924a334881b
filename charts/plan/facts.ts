import { IN_CLUSTER, isLocal } from '../../core/argocd/names';
import type { Destination } from '../../core/argocd/names';
import { DEFAULT_KUBELET_DIR, DISTRIBUTIONS } from '../distributions';
import type { BuiltinClass } from '../distributions';
import { argocdProps, clusterProps } from '../props/cluster';
import type { ClusterConfig } from '../props/cluster';
import { fill } from '../props/fields';
import { withoutTrailingSlash } from '../../core/text';

/** What is true of a cluster before Stowage adds anything to it. */
export interface ClusterFacts {
  readonly name: string;
  readonly kubernetes: string;
  readonly apiVersions: readonly string[];
  readonly kubeletDir: string;
  readonly builtinClasses: readonly BuiltinClass[];
  /** Those of the built-in classes, and the distribution's, which may outlive its classes. */
  readonly builtinProvisioners: readonly string[];
  readonly hasSnapshotController: boolean;
  /** The Pod Security level of a namespace without a label. */
  readonly podSecurity?: string;
  readonly argocd: {
    readonly namespace: string;
    readonly version: string;
    readonly destination: Destination;
    readonly namePrefix: string;
  };
}

export function clusterFacts(name: string, config: ClusterConfig): ClusterFacts {
  const {
    kubernetes,
    apiVersions = [],
    distribution: key,
    kubeletDir,
    builtinClasses,
  } = fill(clusterProps, config);
  const distribution = DISTRIBUTIONS[key];
  const shipped = distribution.classes?.(kubernetes) ?? [];
  const classes =
    builtinClasses?.map((entry) => {
      const given = typeof entry === 'string' ? { name: entry } : entry;
      return { ...shipped.find((one) => one.name === given.name), ...given };
    }) ?? shipped;
  const argocd = fill(argocdProps, config.argocd);
  const { name: known = IN_CLUSTER.name, server } = argocd.destination ?? {};
  const destination = server === undefined ? { name: known } : { server };
  return {
    name,
    kubernetes: kubernetes.replace(/^v|[-+].*/g, ''),
    apiVersions,
    kubeletDir: withoutTrailingSlash(kubeletDir ?? distribution.kubeletDir ?? DEFAULT_KUBELET_DIR),
    builtinClasses: classes,
    builtinProvisioners: [...shipped, ...classes].flatMap(({ provisioner }) => provisioner ?? []),
    hasSnapshotController:
      distribution.hasSnapshotController ??
      apiVersions.some((api) => api.startsWith('snapshot.storage.k8s.io/')),
    podSecurity: distribution.podSecurity,
    argocd: {
      namespace: argocd.namespace,
      version: argocd.version,
      destination,
      namePrefix: argocd.namePrefix ?? (isLocal(destination) ? '' : `${name}-`),
    },
  };
}
