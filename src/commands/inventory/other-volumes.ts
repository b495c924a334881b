/* Storage that Git names without a claim. Git does not show whether it is this cluster's data, so it is only listed. */
import { unique } from '../../../core/data';
import type { PodVolume } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import { isVolume, type WorkloadResource } from '../../../core/model/resource';
import { datasetsOf } from '../../rules/data/datasets';
import { matchedVolumes } from './rebuild';
import { objectRow, type ObjectRow } from './rows';

export interface OtherVolumeRow extends ObjectRow {
  readonly type: 'nfs' | 'hostPath' | 'unclaimed';
  /** `SERVER:PATH`, or the path on the node. */
  readonly source?: string;
}

/** The host paths that give a pod access to the node itself, and hold no data. */
const NODE_SYSTEM_PATH =
  /^\/($|(dev|proc|sys|run|etc|lib|usr|boot|tmp|opt\/cni|var\/(run|log|lib\/(kubelet|docker|containerd)))(\/|$))/;

function sourceOf(
  { name, nfs, hostPath }: PodVolume,
  { containers, kind }: WorkloadResource,
): Pick<OtherVolumeRow, 'type' | 'source'> | undefined {
  const mounts = containers.flatMap(({ volumeMounts }) => volumeMounts);
  if (!mounts.some((mount) => mount.name === name && !mount.readOnly)) return undefined;
  if (nfs) return { type: 'nfs', source: `${nfs.server ?? ''}:${nfs.path ?? ''}` };
  const isData = hostPath && /^(Directory|$)/.test(hostPath.type) && !NODE_SYSTEM_PATH.test(hostPath.path);
  return isData && kind !== 'DaemonSet' ? { type: 'hostPath', source: hostPath.path } : undefined;
}

export function otherVolumesOf(cluster: Cluster): OtherVolumeRow[] {
  const claimed = new Set([
    ...datasetsOf(cluster).flatMap(({ claims }) => claims.map(({ volume }) => volume?.name)),
    ...[...matchedVolumes(cluster).values()].map(({ name }) => name),
  ]);
  const ofPods = cluster.workloads.flatMap((workload) =>
    workload.pod.volumes.flatMap((volume) => {
      const source = sourceOf(volume, workload);
      return source ? { ...objectRow(workload, cluster), ...source } : [];
    }),
  );
  const unclaimed = cluster.resources
    .filter((resource) => isVolume(resource) && !claimed.has(resource.name))
    .map((volume): OtherVolumeRow => ({ ...objectRow(volume, cluster), type: 'unclaimed' }));
  return unique([...ofPods, ...unclaimed]);
}
