import { asApplication } from '../../../core/argocd/application';
import { IN_CLUSTER, isLocal, type Destination } from '../../../core/argocd/names';
import { canonical, groupBy, textAt, unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { ClusterFacts } from '../../../core/facts';
import { suggestion } from '../../../core/suggest';
import type { WrittenResource } from '../../load/manifests/documents';
import type { OwnApplication } from './own-objects';

/** Where the cluster's Applications live, what they deploy to, and how their names start. */
export type Placement = Omit<ClusterFacts['argocd'], 'version'>;

/** One text for one cluster. Only Argo CD knows which name goes with which URL, the built-in cluster aside. */
export function clusterKey(destination: Destination): string {
  return isLocal(destination)
    ? IN_CLUSTER.name
    : (destination.server?.replace(/\/$/, '') ?? destination.name ?? '');
}

export function clusterOf({ object }: WrittenResource): string {
  return clusterKey(asApplication(object).destination);
}

/** Names that no component can have: Stowage's own, and those that a cluster file ignores. */
export function isReserved(name: string): boolean {
  return name === 'default' || name.startsWith('storage-') || name.startsWith('x-');
}

function commonest<T>(items: readonly T[]): T | undefined {
  return [...groupBy(items, canonical).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** The cluster to adopt. Throws a Failure when that is the user's to say. */
export function chooseCluster(applications: readonly WrittenResource[], wanted?: string): string | undefined {
  const clusters = unique(applications.map(clusterOf)).filter((key) => key !== '' && !/\{\{|\$\{/.test(key));
  if (wanted !== undefined) {
    const key = clusterKey(wanted.includes('://') ? { server: wanted } : { name: wanted });
    if (clusters.length === 0 || clusters.includes(key)) return key;
    throw new Failure(`No Application to adopt has the destination ${wanted}.`, suggestion(wanted, clusters));
  }
  if (clusters.length <= 1) return clusters[0];
  throw new Failure(
    `The input has Applications for ${clusters.length} destinations: ${clusters.join(', ')}.`,
    'A cluster file is for one. Choose it with --destination, and name only the classes and namespaces that it has.',
  );
}

/** `applications` all go to `cluster`. What they do not tell is as in `facts`. */
export function placementOf(
  applications: readonly WrittenResource[],
  own: readonly OwnApplication[],
  cluster: string | undefined,
  facts: ClusterFacts,
): Placement {
  const named = cluster?.includes('://') ? { server: cluster } : { name: cluster };
  const root = own.find(({ folder }) => folder === 'root')?.resource.object;
  const destination =
    commonest(applications.map(({ object }) => asApplication(object).destination)) ??
    (cluster === undefined ? (root ? asApplication(root).destination : facts.argocd.destination) : named);
  const namespaces = [...applications, ...own.map(({ resource }) => resource)].flatMap(
    ({ object }) => textAt(object, 'metadata.namespace') || [],
  );
  // The usual prefix is kept where the names have it already. Any other would rename them.
  const usual = facts.argocd.namePrefix || (isLocal(destination) ? '' : `${facts.name}-`);
  const hasUsual = applications.every(
    ({ object: { metadata } }) =>
      metadata.name.startsWith(usual) && !isReserved(metadata.name.slice(usual.length)),
  );
  return {
    namespace: commonest(namespaces) ?? facts.argocd.namespace,
    destination,
    namePrefix: own[0]?.prefix ?? (hasUsual ? usual : ''),
  };
}
