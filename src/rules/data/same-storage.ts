/* A workload may come to the same data in another way: through a claim instead of the share itself, or without a template. */
import { isPersistent, isSameStore, pathTo, type Mount } from '../../../core/kubernetes/mounts';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, isVolume, type Resource } from '../../../core/model/resource';
import { containerChangesOf } from '../containers/changes';
import { usersOf } from './claim-users';
import { isUsedFromGit } from './still-needed';
import { leavesClaimsBehind } from './stopped-sets';

/** Whether there are such mounts, and their containers still reach each one's folder on the share or the node. */
function areStillReached(
  isWanted: (mount: Mount, workload: Resource) => boolean,
  comparison: Comparison,
): boolean {
  const answers = containerChangesOf(comparison).flatMap(({ before, after }) =>
    before.mounts
      .filter((old) => isPersistent(old) && isWanted(old, before.workload))
      .map((old) => {
        // A second claim cannot bind the volume of the first.
        const others = after.mounts.filter((mount) => old.store.type !== 'claim' || !isSameStore(old, mount));
        return pathTo(others, old) !== undefined;
      }),
  );
  return answers.length > 0 && answers.every(Boolean);
}

/** Whether the folders of a pod's volume are still mounted after the change, though the volume is written in another way. */
export function keepsFolders(workload: Resource, volume: string, comparison: Comparison): boolean {
  return areStillReached(
    (mount, user) => user.object === workload.object && mount.volume === volume,
    comparison,
  );
}

/** Whether a retained volume or its claim only stood for a share or a host path, which its pods now mount in another way. */
export function isBypassed(storage: Resource, comparison: Comparison): boolean {
  const name = isClaim(storage) ? storage.volumeName : isVolume(storage) && storage.name;
  const volume = name && comparison.before.resources.filter(isVolume).find((other) => other.name === name);
  return (
    !!volume &&
    volume.reclaimPolicy === 'Retain' &&
    !isUsedFromGit(storage, comparison) &&
    areStillReached(({ store }) => store.ids.includes(volume.name), comparison)
  );
}

/** Whether a StatefulSet leaves its claims behind, and the workload that takes its place mounts each of them by name. */
export function handsClaimsOn(removed: Resource, comparison: Comparison): boolean {
  const set = asStatefulSet(removed.object);
  if (!set || !leavesClaimsBehind(removed, comparison)) return false;
  const heir = containerChangesOf(comparison).find(({ before }) => before.workload.object === removed.object)
    ?.after.workload;
  if (!heir || set.replicas > heir.pod.volumes.length) return false;
  return Array.from({ length: Math.max(set.replicas, 1) }, (_, replica) => set.claimsOf(replica))
    .flat()
    .every(({ metadata: { name } }) =>
      usersOf({ name, namespace: removed.namespace }, comparison.after).some(
        ({ object }) => object === heir.object,
      ),
    );
}
