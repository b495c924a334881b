import { sameData, textAt, valueAt } from '../../core/data';
import { Failure } from '../../core/errors';
import { isBeingDeleted, type KubeObject } from '../../core/kubernetes/object';
import { asClaim, asVolume } from '../../core/kubernetes/volume';
import type { Cluster } from '../../core/model/cluster';
import { recordOn, type MoveRecord } from '../../core/model/move-record';
import type { Resource } from '../../core/model/resource';
import { reference, VOLUME, type KubeApi } from '../load/live/api';
import type { Due } from './move';
import { override, type Override } from './overrides';
import { recordPatch } from './record';

const POLICY = ['spec', 'persistentVolumeReclaimPolicy'];

/** The volume as Git has it, if it is a static one. */
export function volumeInGit(desired: Cluster, volume: KubeObject): Resource | undefined {
  return desired.ofKind(VOLUME.kind).find(({ name }) => name === volume.metadata.name);
}

/** Whether Git sets the volume's reclaim policy. Self-heal would then undo a change in the cluster. */
function hasPolicyInGit(desired: Cluster, volume: KubeObject): boolean {
  return valueAt(volumeInGit(desired, volume)?.object, POLICY) !== undefined;
}

/** Whether the volume is bound to this very claim, and not to an earlier one of the same name. */
export function isBoundTo(volume: KubeObject, claim: KubeObject): boolean {
  const { phase, volumeName } = asClaim(claim);
  const { name, namespace } = asVolume(volume).claimRef;
  return (
    phase === 'Bound' &&
    volumeName === volume.metadata.name &&
    name === claim.metadata.name &&
    namespace === claim.metadata.namespace &&
    textAt(volume, 'spec.claimRef.uid') === textAt(claim, 'metadata.uid') &&
    !isBeingDeleted(claim)
  );
}

/** The volume of a live claim. Throws unless the two are bound to each other, and neither is being deleted. */
export async function boundVolumeOf(api: KubeApi, claim: KubeObject): Promise<KubeObject> {
  const { phase, volumeName } = asClaim(claim);
  const { namespace, name } = claim.metadata;
  const look = `See why with \`kubectl describe pvc ${name} --namespace ${namespace}\`.`;
  const volume = volumeName ? await api.get(reference(VOLUME, volumeName)) : undefined;
  const claimRef = volume && asVolume(volume).claimRef;
  if (claimRef?.name && (claimRef.name !== name || claimRef.namespace !== namespace))
    throw new Failure(
      `The claim ${namespace}/${name} names the volume ${volumeName}, whose claimRef names ${claimRef.namespace}/${claimRef.name}.`,
      `Only a claim that is bound to its volume can move. ${look}`,
    );
  if ([claim, volume].some((object) => isBeingDeleted(object)))
    throw new Failure(
      `The claim ${namespace}/${name} or its volume is being deleted.`,
      `Keep its pods running, and set persistentVolumeReclaimPolicy: Retain on the volume ${volumeName} first of all.`,
    );
  if (!volume || !isBoundTo(volume, claim))
    throw new Failure(
      `The claim ${namespace}/${name} is not bound to a volume. It is ${phase || 'Pending'}.`,
      `Only a claim that is bound to its volume can move. ${look}`,
    );
  return volume;
}

export function refuseOtherMove(volume: KubeObject, command: string): void {
  const other = recordOn(volume)?.command;
  if (other !== undefined && other !== command)
    throw new Failure(
      `Another move is under way on the volume ${volume.metadata.name}.`,
      `Finish it first, with \`${other}\`.`,
    );
}

/** The override that sets Retain on a static volume whose policy in Git is another one. */
export function missingRetention(desired: Cluster, volume: KubeObject): Override[] {
  const resource = volumeInGit(desired, volume);
  return resource && hasPolicyInGit(desired, volume) ? override(resource, POLICY, 'Retain') : [];
}

/** The policy that the volume had before the move. */
export function oldPolicyOf(volume: KubeObject): string {
  return textAt(recordOn(volume), 'policy') ?? asVolume(volume).reclaimPolicy;
}

/** One write that notes the move on the volume, with its old policy, and retains it. Undefined once both are so. */
export function retain(
  api: KubeApi,
  desired: Cluster,
  volume: KubeObject,
  record: MoveRecord,
): Due | undefined {
  const note = { ...record, policy: oldPolicyOf(volume) };
  const setsPolicy = asVolume(volume).reclaimPolicy !== 'Retain' && !hasPolicyInGit(desired, volume);
  if (!setsPolicy && sameData(recordOn(volume), note)) return undefined;
  const spec = setsPolicy ? { persistentVolumeReclaimPolicy: 'Retain' } : undefined;
  return {
    needs: 'write',
    description: `Note the move on the volume ${volume.metadata.name}${setsPolicy ? ', and set its reclaim policy to Retain' : ''}.`,
    write: () => api.merge(volume, { metadata: recordPatch(volume, note), spec }),
  };
}

/** One write that gives the volume its old policy back, and removes the note. Under Delete, a volume that no claim holds is erased. */
export function restorePolicy(
  api: KubeApi,
  desired: Cluster,
  volume: KubeObject,
  claim: KubeObject,
): Due | undefined {
  if (!recordOn(volume)) return undefined;
  const { name } = volume.metadata;
  if (!isBoundTo(volume, claim))
    return {
      needs: 'time',
      because: `The volume ${name} is not bound to the claim ${claim.metadata.name} yet.`,
    };
  const policy = oldPolicyOf(volume);
  const setsPolicy = asVolume(volume).reclaimPolicy !== policy && !hasPolicyInGit(desired, volume);
  const spec = setsPolicy ? { persistentVolumeReclaimPolicy: policy } : undefined;
  return {
    needs: 'write',
    description: `Remove the note from the volume ${name}${setsPolicy ? `, and set its reclaim policy back to ${policy}` : ''}.`,
    write: () => api.merge(volume, { metadata: recordPatch(volume, undefined), spec }),
  };
}
