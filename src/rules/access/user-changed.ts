import { sameData, unique } from '../../../core/data';
import { describePlace, overlaps, type Mount } from '../../../core/kubernetes/mounts';
import type { Comparison } from '../../../core/model/comparison';
import { defineRule } from '../../../core/model/rule';
import type { Ownership } from '../../../systems/common/access';
import { containerChangesOf, keptMountsOf, type ContainerChange } from '../containers/changes';
import { dataMountsOf, instancesOf, isInit, isJob, type Instance } from '../containers/instance';
import { identityOf, type Identity } from './identity';
import { ownershipOf } from './ownership';

/** What a container loses: its `user`, a `group`, or root's `capability` to open any file. */
interface Loss {
  readonly of: 'user' | 'group' | 'capability';
  readonly event: string;
}

function lossBetween(before: Identity, after: Identity): Loss | undefined {
  if (after.mayBeRoot && after.overridesModes) return undefined;
  if (after.mayBeRoot && before.mayBeRoot) {
    // A root that wrote its own files needs no capability for them.
    const event = "drops DAC_OVERRIDE, with which root opens other users' files";
    return before.overridesModes ? { of: before.owner ? 'user' : 'capability', event } : undefined;
  }
  // Setting the user explicitly usually changes nothing, if the image did not run as root.
  const isOldUserKnown = before.owner !== undefined || before.mayBeRoot;
  if (after.uid !== undefined && isOldUserKnown && after.uid !== before.owner) {
    const oldUser = before.owner === undefined ? "its image's user" : `user ${before.owner}`;
    return { of: 'user', event: `goes from ${oldUser} to user ${after.uid}` };
  }
  const lost = unique(before.groups.filter((group) => group !== 0 && !after.groups.includes(group)));
  return lost.length > 0 ? { of: 'group', event: `leaves the group ${lost.join(', ')}` } : undefined;
}

/** Why the files stay out of reach. Undefined if they do not. */
function whyInaccessible({ of }: Loss, ownership: Ownership, change: ContainerChange): string | undefined {
  const [before, after] = [identityOf(change.before), identityOf(change.after)];
  if (ownership === 'open') return undefined;
  if (ownership === 'share' || (ownership === 'folder' && of === 'user'))
    return 'The kubelet does not apply fsGroup to such a volume.';
  if (ownership === 'folder' || of === 'capability') return undefined;
  // A disk's top folder belongs to root, and only the old fsGroup may write to it.
  if (after.fsGroup === undefined)
    return of === 'user' || (before.fsGroup !== undefined && !after.groups.includes(before.fsGroup))
      ? 'The pod has no fsGroup, so the kubelet leaves the files as they are.'
      : undefined;
  if (of !== 'user') return undefined;
  const { program } = change.after;
  if (program?.needsOwnFolder)
    return `${program.name} must own its data folder, and fsGroup changes only the group.`;
  return after.checksOnlyTop && after.fsGroup === before.fsGroup
    ? 'With OnRootMismatch and the same fsGroup, the kubelet leaves the files as they are.'
    : undefined;
}

/** Whether a container that may be root gives the files to the new user. An owner that is no number may be that user. */
function handsOver(helper: Instance, mount: Mount, { uid, groups }: Identity): boolean {
  if (!identityOf(helper).mayBeRoot || !dataMountsOf(helper).some((other) => overlaps(other, mount)))
    return false;
  const words = [...helper.launch.words, ...helper.launch.files.flatMap((file) => file.split(/\s+/))];
  return words.some((word, index) => {
    if (!/(^|\/)(chown|chgrp|chmod|setfacl)$/.test(word)) return false;
    const argument = words.slice(index + 1, index + 5).find((next) => !next.startsWith('-')) ?? '';
    if (!word.endsWith('chown') || !/^\d+([:.]\d+)?$/.test(argument)) return true;
    const [user, group] = argument.split(/[:.]/).map(Number);
    return user === (uid ?? 0) || (group !== undefined && groups.includes(group));
  });
}

function lossesIn(comparison: Comparison): { change: ContainerChange; loss: Loss; mounts: Mount[] }[] {
  return containerChangesOf(comparison).flatMap((change) => {
    const mounts = isInit(change.after) || isJob(change.after.workload) ? [] : keptMountsOf(change);
    if (mounts.length === 0) return [];
    const [before, after] = [identityOf(change.before), identityOf(change.after)];
    const loss = sameData(before, after) ? undefined : lossBetween(before, after);
    return loss ? { change, loss, mounts } : [];
  });
}

/** Whether a claim's user changes. Its class and its CSIDriver, which another Application may have, then decide. */
export const changesUserOfClaim = (comparison: Comparison): boolean =>
  lossesIn(comparison).some(({ mounts }) => mounts.some(({ store }) => store.type === 'claim'));

export const userChanged = defineRule('user-changed', 'diff', {
  severity: 'warning',
  why: "A container keeps its volume, but gets another user, leaves a group or drops root's right to open any file, and nothing changes the owner of the files. The kubelet applies fsGroup to disks, but not to host paths and most shares. It is a warning, since Git does not show the modes of the files.",
  fix: 'Keep the user and the groups, or change the owner of the files in an init container that runs as root.',
  change(comparison) {
    const cluster = comparison.after;
    const risks = lossesIn(comparison).flatMap(({ change, loss, mounts }) => {
      const { workload, container } = change.after;
      const identity = identityOf(change.after);
      const jobs = cluster.workloads.filter(
        (other) => other.kind === 'Job' && other.namespace === workload.namespace,
      );
      const helpers = [...change.pod.filter(isInit), ...jobs.flatMap((job) => instancesOf(job, cluster))];
      return mounts.flatMap((mount) => {
        const reason = whyInaccessible(loss, ownershipOf(mount, workload.namespace, cluster), change);
        if (!reason || helpers.some((helper) => handsOver(helper, mount, identity))) return [];
        return {
          subject: workload,
          states: [identityOf(change.before), identity].map(({ uid, groups, overridesModes }) => [
            uid,
            groups,
            overridesModes,
          ]),
          message: `In ${workload.target}, the container ${container.name} ${loss.event}, and may no longer be able to open or write its files in ${describePlace(mount)}. ${reason}`,
          hint: 'Keep the earlier user, groups and capabilities in the securityContext. Or, if no other workload uses these files, change their owner in an init container that runs as root.',
        };
      });
    });
    return unique(risks, ({ subject }) => subject);
  },
});
