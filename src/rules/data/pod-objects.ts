import type { FindObject } from '../../../core/kubernetes/launch';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';

const objectsIn = once(
  ({ resources }: Cluster) =>
    new Map(resources.map(({ kind, namespace, name, object }) => [`${kind}/${namespace}/${name}`, object])),
);

/** Finds the objects that a workload's pods refer to. */
export function finderFor({ namespace }: Resource, cluster: Cluster): FindObject {
  return (kind, name) =>
    objectsIn(cluster).get(`${kind}/${kind === 'PersistentVolume' ? undefined : namespace}/${name}`);
}
