/*
 * A copy takes two merges. The first guards the source, adds the second claim and stops the writers. A Job then copies.
 * The second points pods and backups at the new claim, starts the writers, and takes the guarded source out of Git.
 */
import { Failure } from '../../../core/errors';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import { asVolume } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { recordOn } from '../../../core/model/move-record';
import { suggestion } from '../../../core/suggest';
import { CLAIM, reference, VOLUME } from '../../load/live/api';
import type { Move, Plan, Situation } from '../move';
import { recordPatch } from '../record';
import { boundVolumeOf } from '../retain';
import { isFromTemplateOf, writersOf } from '../writers';
import type { Attempts } from './copying';
import { claimIn, CopyPlanner } from './planner';
import { commandOf, derivedName, type Copy } from './request';
import { permissionsOf, STEP, stepsOf, titleOf } from './steps';

function refuseTemplate({ namespace, name }: Copy, desired: Cluster): void {
  const statefulSet = writersOf(desired, namespace, [name]).find(({ object }) =>
    isFromTemplateOf(object, name),
  );
  if (statefulSet)
    throw new Failure(
      `The claim ${namespace}/${name} comes from a claim template of ${statefulSet.target}, whose pods cannot mount a claim of another name.`,
      'Add a second StatefulSet with the new class, and move the data by a replica or a restore.',
    );
}

/** The user may have deleted the old claim before the last run. Its volume is then left as it is, retained. */
async function planWithoutSource(copy: Copy, { desired, live }: Situation): Promise<Plan> {
  const { namespace, name, to, className } = copy;
  const api = live.destination;
  const volumes = await api.list(VOLUME, (volume) => volume);
  const volume = volumes.find((candidate) => recordOn(candidate)?.command === commandOf(copy));
  const isSwitched =
    !claimIn(desired, namespace, name) && claimIn(desired, namespace, to)?.className === className;
  if (volume && !(isSwitched && recordOn(volume)?.copied))
    throw new Failure(
      `The claim ${namespace}/${name} has been deleted. Its data is on the volume ${volume.metadata.name}, which is ${asVolume(volume).phase}.`,
      'Add the claim again with that volumeName, and remove the uid from the claimRef of the volume.',
    );
  if (!isSwitched) {
    const names = desired.claims.filter((claim) => claim.namespace === namespace).map((claim) => claim.name);
    throw new Failure(
      `The cluster has no claim ${namespace}/${name}.`,
      names.includes(name) || names.length === 0
        ? 'Check its name, and that its Application has synced.'
        : suggestion(name, names),
    );
  }
  return {
    title: titleOf(copy),
    steps: stepsOf(copy, []),
    position: volume ? STEP.finish : STEP.done,
    due: volume && {
      needs: 'write',
      description: `Remove the note from the volume ${volume.metadata.name}. It stays retained, as its claim is gone.`,
      write: () => api.merge(volume, { metadata: recordPatch(volume, undefined) }),
    },
    applications: [],
    permissions: permissionsOf(copy),
  };
}

/** Copies a claim to another class. The source is never deleted. */
export function copyClaim(request: Omit<Copy, 'to'> & { readonly to?: string }): Move {
  const copy = { ...request, to: request.to ?? derivedName(request.name, request.className) };
  const { namespace, name, to } = copy;
  const attempts: Attempts = { hasWatchedJob: false };
  return {
    command: commandOf(copy, copy.image),
    concerns: (cluster) =>
      [name, to].some((claim) => claimIn(cluster, namespace, claim)) ||
      writersOf(cluster, namespace, [name]).length > 0,
    async plan(situation): Promise<Plan> {
      const api = situation.live.destination;
      if (!NAME_FORMS.object.test(to))
        throw new Failure(`The name ${to} is too long for a claim.`, 'Give the new claim a name with --to.');
      refuseTemplate(copy, situation.desired);
      const source = await api.get(reference(CLAIM, name, namespace));
      if (!source) return planWithoutSource(copy, situation);
      const volume = await boundVolumeOf(api, source);
      const destination = await api.get(reference(CLAIM, to, namespace));
      return new CopyPlanner(copy, situation, { source, volume, destination }, attempts).plan();
    },
  };
}
