import { textAt, unique } from '../../../core/data';
import { RANDOM_POD_NAME } from '../../../core/kubernetes/launch';
import {
  describePlace,
  isPersistent,
  isSamePlace,
  isSameStore,
  pathTo,
  type StorePath,
} from '../../../core/kubernetes/mounts';
import type { Comparison } from '../../../core/model/comparison';
import type { Risk, Rule } from '../../../core/model/rule';
import { finderOf, isInit } from '../containers/instance';
import { containerChangesOf, type ContainerChange } from '../containers/changes';
import { volumesLeft } from '../data/backend-changed';
import { movedMountsOf, type MovedMount } from './moved-mounts';
import { goesWithItsDriver } from '../data/data-at-risk';
import { movedNode } from './moved-node';

const stateOf = (place: StorePath | undefined): unknown => place && [place.store.label, place.path];

/** Whether `object-removed` tells of the claim, or of the StatefulSet that made it, and there is nothing to add. */
function isToldAsRemoval(
  { from, to, isInferred }: MovedMount,
  { before }: ContainerChange,
  comparison: Comparison,
): boolean {
  const { workload } = before;
  if (from.store.type !== 'claim' || !(to ? isPersistent(to) : isInferred)) return false;
  const isTemplate = !workload.pod.volumes.some(({ name }) => name === from.volume);
  const holder = isTemplate
    ? workload
    : comparison.before.claims.find(
        ({ name, namespace }) => name === from.store.claimName && namespace === workload.namespace,
      );
  if (!holder || comparison.pairOf(holder).after) return false;
  return !goesWithItsDriver(holder, comparison);
}

/** Whether `backend-changed` tells of the volume. Stored waivers name that rule. */
function isToldAsBackend(
  { from }: MovedMount,
  { before: { workload } }: ContainerChange,
  comparison: Comparison,
): boolean {
  const { after } = comparison.pairOf(workload);
  return (
    after !== undefined && volumesLeft({ before: workload, after }).some(([name]) => name === from.volume)
  );
}

/** The signs that the data is on its way to the new place, or was never this container's own. */
function handoverOf(
  { from, to, isInferred }: MovedMount,
  { after, pod }: ContainerChange,
  comparison: Comparison,
): string | undefined {
  if (!to && isInferred && !pathTo(after.mounts, from)) {
    const heir = containerChangesOf(comparison).find(
      ({ after: other }) =>
        other.workload !== after.workload &&
        other.mounts.some((mount) => !mount.isReadOnly && isSamePlace(mount, from)),
    );
    return heir && `${heir.after.workload.target} still writes there, so the data may be its own.`;
  }
  if (!to || !isPersistent(to) || isSameStore(from, to)) return undefined;
  const claim = finderOf(comparison.after)(after.workload.namespace)(
    'PersistentVolumeClaim',
    to.store.claimName ?? '',
  );
  if (textAt(claim, 'spec.dataSource.name') ?? textAt(claim, 'spec.dataSourceRef.name'))
    return 'The new claim is filled from a source, and Git cannot tell how recent that is.';
  const copier = pod.find(
    (instance) => isInit(instance) && pathTo(instance.mounts, from) && pathTo(instance.mounts, to),
  );
  return copier && `The init container ${copier.container.name} mounts both, and may copy the data.`;
}

function safeWay({ from, to, movedBy }: MovedMount, { after }: ContainerChange): string {
  const now = pathTo(after.mounts, from);
  if (now !== undefined)
    return `The data is now at ${now}. Point ${movedBy ?? 'the program'} there, or keep the old mount and settings.`;
  return isPersistent(to)
    ? 'Keep the old volume and subPath, or stop the workload and copy the data over before the merge.'
    : `Keep ${describePlace(from)} mounted where the program looks.`;
}

function shiftRisk(shift: MovedMount, succession: ContainerChange, comparison: Comparison): Risk {
  const { path, from, to, isInferred } = shift;
  const { workload, container, program } = succession.after;
  const doubt = shift.doubt ?? handoverOf(shift, succession, comparison);
  const who = program && !isInferred ? program.name : `the container ${container.name}`;
  const effect = isPersistent(to)
    ? 'The old data is not moved, so the program starts without it.'
    : 'The program starts without the old data, and loses what it writes there with each pod.';
  return {
    subject: workload,
    states: [stateOf(from), stateOf(to), path],
    severity: doubt ? 'warning' : 'error',
    message: [
      `In ${workload.target}, ${who} has its data in ${describePlace(from)}, but ${path} is now ${to ? '' : 'in '}${describePlace(to)}.`,
      doubt ? `The program may start without the old data. ${doubt}` : effect,
    ].join(' '),
    hint: safeWay(shift, succession),
  };
}

function renamedNode({ before, after }: ContainerChange): Risk[] {
  const [old, fresh] = [before, after].map(({ program, launch }) => program?.nodeName?.(launch));
  const place = before.folders[0]?.place;
  if (!old || !fresh || old === fresh || old.includes(RANDOM_POD_NAME)) return [];
  if (!isPersistent(place) || !isSamePlace(place, after.folders[0]?.place)) return [];
  return [
    {
      subject: after.workload,
      states: [old, fresh],
      message: `In ${after.workload.target}, the node name of ${after.program?.name} changes from ${old} to ${fresh}. The data in ${describePlace(place)} is filed under the old name, so the node starts empty beside it.`,
      hint: "Keep the node name, with the pod's hostname or the variable that sets it.",
    },
  ];
}

export const mountChanged: Rule = {
  id: 'mount-changed',
  stage: 'diff',
  severity: 'error',
  why: 'A container no longer finds its data where it looks: a mount is moved or dropped, or has another subPath, claim or host path, a pod with a host path moves to another node, or the data folder or the node name changes. The data stays where it was, and the program starts empty. Where the program may have been told, or the data copied, it is a warning. A workload that keeps its name and leaves a claim or an NFS export is `backend-changed`.',
  fix: 'Keep the volume and the path, move the data folder together with the mount, or copy the data before the merge.',
  change: (comparison) => {
    const risks = containerChangesOf(comparison)
      .filter(({ before }) => !isInit(before))
      .flatMap((succession) => {
        const { namespace, target } = succession.after.workload;
        const shifts = movedMountsOf(succession).filter(
          (shift) =>
            !isToldAsRemoval(shift, succession, comparison) &&
            !isToldAsBackend(shift, succession, comparison),
        );
        return [
          ...shifts.map((shift) => ({
            key: [namespace, target, shift.from.store.label, shift.from.volume],
            risk: shiftRisk(shift, succession, comparison),
          })),
          ...[...renamedNode(succession), ...movedNode(succession)].map((risk) => ({
            key: [namespace, target],
            risk,
          })),
        ];
      });
    // One finding for each volume of a workload, and an error before a warning.
    const ranked = risks.toSorted(
      (a, b) => Number(a.risk.severity === 'warning') - Number(b.risk.severity === 'warning'),
    );
    return unique(ranked, ({ key }) => key.join('/')).map(({ risk }) => risk);
  },
};
