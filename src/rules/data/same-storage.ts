/* A workload may come to the same data in another way: through a claim instead of the share itself, or without a template. */
import { launchOf } from '../../../core/kubernetes/launch';
import {
  isPersistent,
  isSameStore,
  mountsOf,
  pathTo,
  volumesOf,
  type Mount,
} from '../../../core/kubernetes/mounts';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import {
  isClaim,
  isVolume,
  isWorkload,
  type Resource,
  type WorkloadResource,
} from '../../../core/model/resource';
import { once } from '../../../core/read';
import { finderFor } from './pod-objects';
import { isUsedFromGit, usesClaim } from './still-needed';
import { leavesClaimsBehind } from './stopped-sets';

function mountsByContainer(workload: WorkloadResource, cluster: Cluster): Mount[][] {
  const { object, namespace = '', containers } = workload;
  const find = finderFor(workload, cluster);
  const volumes = volumesOf(object, namespace, find);
  return containers.map((container) =>
    mountsOf(container, volumes, launchOf(object, namespace, container, find)),
  );
}

/** A new Job may only be there to copy the data, so it takes the place of nothing. */
const newWorkloadsOf = once(({ objects }: Comparison) =>
  objects
    .flatMap(({ before, after }) => (before ? [] : (after ?? [])))
    .filter(isWorkload)
    .filter(({ kind }) => kind !== 'Job' && kind !== 'CronJob'),
);

/** Whether a workload still reaches the folder of a mount. For one that leaves Git, any new workload may. */
function stillReaches(workload: Resource, old: Mount, comparison: Comparison): boolean {
  const { after } = comparison.pairOf(workload);
  const heirs = after ? [after].filter(isWorkload) : newWorkloadsOf(comparison);
  // A second claim cannot bind the volume of the first.
  const canServe = (mount: Mount): boolean => old.store.type !== 'claim' || !isSameStore(old, mount);
  return heirs
    .flatMap((heir) => mountsByContainer(heir, comparison.after))
    .some((mounts) => pathTo(mounts.filter(canServe), old) !== undefined);
}

/** Whether these workloads of the base have such mounts, and still reach the folder of each. */
function areStillReached(
  workloads: readonly WorkloadResource[],
  isWanted: (mount: Mount) => boolean,
  comparison: Comparison,
): boolean {
  const answers = workloads.flatMap((workload) =>
    mountsByContainer(workload, comparison.before)
      .flat()
      .filter((mount) => isPersistent(mount) && isWanted(mount))
      .map((mount) => stillReaches(workload, mount, comparison)),
  );
  return answers.length > 0 && answers.every(Boolean);
}

/** Whether the folders of a pod's volume are still mounted after the change, though the volume is written in another way. */
export function keepsFolders(workload: Resource, volume: string, comparison: Comparison): boolean {
  return areStillReached([workload].filter(isWorkload), (mount) => mount.volume === volume, comparison);
}

/** Whether a retained volume or its claim only stood for a share or a host path, which its pods now mount in another way. */
export function isBypassed(storage: Resource, comparison: Comparison): boolean {
  const { resources, claims, workloads } = comparison.before;
  const name = isClaim(storage) ? storage.volumeName : isVolume(storage) && storage.name;
  const volume = name ? resources.filter(isVolume).find((other) => other.name === name) : undefined;
  if (volume?.reclaimPolicy !== 'Retain' || isUsedFromGit(storage, comparison)) return false;
  const users = claims
    .filter(({ volumeName }) => volumeName === volume.name)
    .flatMap((claim) => workloads.filter((workload) => usesClaim(workload, claim)));
  return areStillReached(users, ({ store }) => store.ids.includes(volume.name), comparison);
}

/** Whether a StatefulSet leaves its claims behind, and a new workload mounts each of them by name. */
export function handsClaimsOn(removed: Resource, comparison: Comparison): boolean {
  const set = asStatefulSet(removed.object);
  if (!set || !leavesClaimsBehind(removed, comparison)) return false;
  return newWorkloadsOf(comparison).some(
    (heir) =>
      set.replicas <= heir.pod.volumes.length &&
      Array.from({ length: Math.max(set.replicas, 1) }, (_, replica) => set.claimsOf(replica))
        .flat()
        .every(({ metadata: { name } }) => usesClaim(heir, { name, namespace: removed.namespace })),
  );
}
