/* What a rebinding tells the user. */
import { textAt, unique } from '../../../core/data';
import { isBeingDeleted } from '../../../core/kubernetes/object';
import { asVolume } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { MOVE_ANNOTATION } from '../../../core/model/move-record';
import type { Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import type { Permission, Step } from '../move';
import { oldPolicyOf, volumeInGit } from '../retain';
import type { Handover } from './handover';
import { shown, type Rebinding, type Route } from './rebinding';

export const STEP = { retain: 0, stop: 1, switch: 2, bind: 3, start: 4, restore: 5, done: 6 } as const;

export function stepsOf(
  { rebindings, switchTitle, beforeStart }: Route,
  writers: readonly Resource[],
): Step[] {
  const [claims, volumes] = rebindings.length > 1 ? ['claims', 'volumes'] : ['claim', 'volume'];
  const names = listed(
    rebindings.map(({ volume }) => volume.metadata.name),
    3,
  );
  const policies = listed(unique(rebindings.map(({ volume }) => oldPolicyOf(volume))));
  const workloads = listed(unique(writers.map(({ target }) => target)));
  const down = workloads ? `No pod of ${workloads} runs.` : undefined;
  const forget = `remove the annotation ${MOVE_ANNOTATION} from the ${volumes}, and see that the reclaim policy is as it was${policies && ` (${policies})`}`;
  const moveBack =
    'Finish the move, and then move back with the same command. Do not revert: the old claim would come back without its data.';
  return [
    {
      where: 'cluster',
      title: `Retain the ${[volumes, names].join(' ').trim()}, and note the move there.`,
      wayBack: `With kubectl, ${forget}.`,
    },
    {
      where: 'git',
      title: `Guard the ${claims} against pruning and deletion${workloads && `, and stop ${workloads}`}.`,
      down,
      wayBack: `Start the pods again in Git. Then ${forget}.`,
    },
    {
      where: 'git',
      title: switchTitle,
      down,
      wayBack:
        'Revert this merge, which may take a waiver for the new claim. If the old claim is Bound then, go back as from the step before. If not, finish the move.',
    },
    {
      where: 'cluster',
      title: `Bind the ${volumes} to the new ${claims}, and delete the old ${claims}.`,
      down,
      wayBack: moveBack,
    },
    {
      where: 'git',
      title: `Start ${workloads || 'the pods'} again.${beforeStart ? ` ${beforeStart}` : ''}`,
      wayBack: moveBack,
    },
    {
      where: 'cluster',
      title: `Put the reclaim policy back, and remove the note from the ${volumes}.`,
      wayBack: moveBack,
    },
  ];
}

export function permissionsOf(rebindings: readonly Rebinding[], position: number): Permission[] {
  const resource = 'persistentvolumeclaims';
  const ofClaims = rebindings.flatMap(({ from, to, manifest }) => [
    { verb: 'list', resource: 'pods', namespace: from.namespace },
    { verb: 'delete', resource, namespace: from.namespace },
    ...(manifest ? [{ verb: 'create', resource, namespace: to.namespace }] : []),
  ]);
  return unique([
    { verb: 'patch', resource: 'persistentvolumes' },
    ...(position > STEP.bind ? [] : ofClaims),
  ]);
}

export function afterwardsOf(desired: Cluster, handover: Handover): string[] {
  const { from, to, volume, manifest, oldClaim } = handover;
  const { name } = volume.metadata;
  const notes: string[] = [];
  if (!manifest && !volumeInGit(desired, volume))
    notes.push(
      `The claim ${shown(to)} keeps \`volumeName: ${name}\` in Git, because that field cannot change. A rebuilt cluster has no such volume, and the claim would stay Pending there: remove the field first, so that the claim gets a new volume or restores its dataSourceRef.`,
    );
  const policyInGit = textAt(volumeInGit(desired, volume)?.object, 'spec.persistentVolumeReclaimPolicy');
  if (policyInGit && oldPolicyOf(volume) !== asVolume(volume).reclaimPolicy)
    notes.push(
      `The volume ${name} keeps the reclaim policy Retain in Git. To go back to ${oldPolicyOf(volume)} lifts a protection, which needs a waiver.`,
    );
  if (isBeingDeleted(oldClaim))
    notes.push(
      `The old claim ${shown(from)} stays Terminating until the finished pods that name it are deleted.`,
    );
  return notes;
}
