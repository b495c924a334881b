import { getOwn, textAt, unique } from '../../../core/data';
import { RANDOM_POD_NAME } from '../../../core/kubernetes/launch';
import {
  behindClaim,
  describePlace,
  isPersistent,
  isSamePlace,
  isSameStore,
  pathTo,
  type Mount,
} from '../../../core/kubernetes/mounts';
import { pinnedNodeOf } from '../../../core/kubernetes/scheduling';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type FindingReference, type Risk } from '../../../core/model/rule';
import { containerChangesOf, type ContainerChange } from '../containers/changes';
import { dataMountsOf, isDisposable, isInit, isJob, type Instance } from '../containers/instance';
import { persistentVolumesOf, repairsClaimName } from '../data/backend-changed';
import { isRemovedWithItsDriver } from '../data/data-at-risk';
import { switchesToCopy } from '../data/copies';
import { movedMountsOf, type MovedMount } from './moved-mounts';

/** `volume` is missing where the risk is to the whole workload. */
type WorkloadRisk = Risk & { readonly subject: Resource; readonly volume?: string };

/** A host path does not follow its pod to another node. */
function movedNode({ before, after }: ContainerChange): WorkloadRisk | [] {
  const [oldNode, newNode] = [before, after].map(({ workload }) => pinnedNodeOf(workload.pod));
  const place = dataMountsOf(before)
    .filter((mount) => !isDisposable(mount) && pathTo(after.mounts, mount))
    .map(behindClaim)
    .find(({ store }) => store.type === 'host');
  const { workload } = after;
  if (!oldNode || oldNode === newNode || !place || isJob(workload) || workload.kind === 'DaemonSet')
    return [];
  return {
    subject: workload,
    states: [oldNode, newNode, place.path],
    severity: newNode ? 'error' : 'warning',
    message: `${workload.target} has its data in ${describePlace(place)} ${oldNode}, and ${newNode ? `moves to ${newNode}` : 'may now run on any other'}. Unless the nodes share that folder, the program starts there without the old data.`,
    hint: 'Keep it on its node, or stop the workload and copy the folder over before the merge.',
  };
}

/** The storage behind a mount, as the manifest describes it. */
function stateOf(mount: Mount | undefined, { workload }: Instance): unknown {
  const volume = workload.pod.volumes.find(({ name }) => name === mount?.volume);
  return mount && [mount.store.claimName ?? volume?.written, mount.path];
}

function claimOf({ store }: Mount, { workload }: Instance, { claims }: Cluster): Resource | undefined {
  return claims.find(({ name, namespace }) => name === store.claimName && namespace === workload.namespace);
}

/** The findings that already say what becomes of the data behind a mount. */
function supersedingFindings(
  moved: MovedMount,
  { before, after }: ContainerChange,
  comparison: Comparison,
): FindingReference[] {
  const { from, to, isInferred, comesWithVersion } = moved;
  const { workload } = before;
  const references: FindingReference[] = comesWithVersion ? ['version-step'] : [];
  const oldVolume = getOwn(persistentVolumesOf(workload), from.volume);
  if (oldVolume && !Object.values(persistentVolumesOf(after.workload)).includes(oldVolume))
    references.push('backend-changed');
  if (from.store.type !== 'claim' || !(to ? isPersistent(to) : isInferred)) return references;
  // If no volume of the pod refers to a claim, the claim comes from a template and belongs to the StatefulSet.
  const isFromTemplate = !workload.pod.volumes.some(({ name }) => name === from.volume);
  const holder = isFromTemplate ? workload : claimOf(from, before, comparison.before);
  if (holder && !isRemovedWithItsDriver(holder, comparison))
    references.push({ rule: 'object-removed', subject: holder });
  return references;
}

/** A sentence that says why the data may be on its way to the new place, or was never this container's own. */
function signOfHandover(
  { from, to, isInferred }: MovedMount,
  { after, pod }: ContainerChange,
  comparison: Comparison,
): string | undefined {
  if (!to && isInferred && !pathTo(after.mounts, from)) {
    const writer = containerChangesOf(comparison).find(
      ({ after: other }) =>
        other.workload !== after.workload &&
        other.mounts.some((mount) => !mount.isReadOnly && isSamePlace(mount, from)),
    );
    return writer && `${writer.after.workload.target} still writes there, so the data may be its own.`;
  }
  if (!to || !isPersistent(to) || isSameStore(from, to)) return undefined;
  if (
    from.path === to.path &&
    repairsClaimName(from.store.claimName, to.store.claimName, after.workload, comparison.before)
  )
    return 'Git has no claim of the old name, so this looks like the repair of a typo.';
  if (
    from.path === to.path &&
    switchesToCopy(from.store.claimName, to.store.claimName, after.workload, comparison)
  )
    return 'The base had both claims, with the writers stopped, so the data may have been copied.';
  const claim = claimOf(to, after, comparison.after)?.object;
  if (textAt(claim, 'spec.dataSource.name') ?? textAt(claim, 'spec.dataSourceRef.name'))
    return 'The new claim is filled from a source, and Git cannot tell how recent that is.';
  const copier = pod.find(
    (instance) => isInit(instance) && pathTo(instance.mounts, from) && pathTo(instance.mounts, to),
  );
  return copier && `The init container ${copier.container.name} mounts both, and may copy the data.`;
}

function safeWay({ from, to, movedBy }: MovedMount, { after }: ContainerChange): string {
  const newPath = pathTo(after.mounts, from);
  if (newPath !== undefined)
    return `The data is now at ${newPath}. Point ${movedBy ?? 'the program'} there, or keep the old mount and settings.`;
  return isPersistent(to)
    ? 'Keep the old volume and subPath, or stop the workload and copy the data over before the merge.'
    : `Keep ${describePlace(from)} mounted where the program looks.`;
}

function movedMountRisk(moved: MovedMount, change: ContainerChange, comparison: Comparison): WorkloadRisk {
  const { path, from, to, isInferred } = moved;
  const { workload, container, program } = change.after;
  const mayBeHarmless = moved.mayBeHarmless ?? signOfHandover(moved, change, comparison);
  const who = program && !isInferred ? program.name : `the container ${container.name}`;
  const effect = isPersistent(to)
    ? 'The old data is not moved, so the program starts without it.'
    : 'The program starts without the old data, and loses what it writes there with each pod.';
  return {
    subject: workload,
    volume: `${from.store.label}/${from.volume}`,
    states: [stateOf(from, change.before), stateOf(to, change.after), path],
    supersededBy: supersedingFindings(moved, change, comparison),
    severity: mayBeHarmless ? 'warning' : 'error',
    message: [
      `In ${workload.target}, ${who} has its data in ${describePlace(from)}, but ${path} is now ${to ? '' : 'in '}${describePlace(to)}.`,
      mayBeHarmless ? `The program may start without the old data. ${mayBeHarmless}` : effect,
    ].join(' '),
    hint: safeWay(moved, change),
  };
}

function renamedNode({ before, after }: ContainerChange): WorkloadRisk | [] {
  const [oldNode, newNode] = [before, after].map(({ program, launch }) => program?.nodeName?.(launch));
  const place = before.folders[0]?.place;
  if (!oldNode || !newNode || oldNode === newNode || oldNode.includes(RANDOM_POD_NAME)) return [];
  if (!isPersistent(place) || !isSamePlace(place, after.folders[0]?.place)) return [];
  return {
    subject: after.workload,
    states: [oldNode, newNode],
    message: `In ${after.workload.target}, the node name of ${after.program?.name} changes from ${oldNode} to ${newNode}. The data in ${describePlace(place)} is filed under the old name, so the node starts empty beside it.`,
    hint: "Keep the node name, with the pod's hostname or the variable that sets it.",
  };
}

export const mountChanged = defineRule('mount-changed', 'diff', {
  why: 'A container no longer finds its data where it looks: a mount is moved or dropped, or has another subPath, claim or host path, a new mount hides a subfolder of the data, a pod with a host path moves to another node, or the data folder or the node name changes. The data stays where it was, and the program starts empty. It is a warning if the program may have been configured for the new place, or the data may have been copied there. A workload that keeps its name and leaves a claim or an NFS export is `backend-changed`.',
  fix: 'Keep the volume and the path, move the data folder together with the mount, or copy the data before the merge.',
  change: (comparison) => {
    const risks = containerChangesOf(comparison)
      .filter(({ before }) => !isInit(before))
      .flatMap((change) => [
        ...movedMountsOf(change).map((moved) => movedMountRisk(moved, change, comparison)),
        ...[renamedNode(change), movedNode(change)].flat(),
      ]);
    // Each volume of a workload gets one finding. A finding that nothing supersedes is preferred, then the most severe.
    const rankOf = ({ supersededBy = [], severity }: Risk): number =>
      (supersededBy.length > 0 ? 2 : 0) + Number(severity === 'warning');
    const ranked = risks.toSorted((a, b) => rankOf(a) - rankOf(b));
    return unique(ranked, ({ subject, volume }) => [subject.namespace, subject.target, volume].join('/'));
  },
});
