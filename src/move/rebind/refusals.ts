import { mapsAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { KubeObject } from '../../../core/kubernetes/object';
import { asVolume } from '../../../core/kubernetes/volume';
import { dataKindOf } from '../../../systems';
import type { KubeApi } from '../../load/live/api';
import { boundVolumeOf, refuseOtherMove } from '../retain';
import { liveClaim, shown, type ClaimName, type Rebinding } from './rebinding';

export const UNDO_THE_EDIT =
  'The old claim must be guarded and its pods stopped before it leaves Git. Undo that change, and run this command again: it makes the change when it is safe.';

/** An operator finds its claims by their names, and makes empty ones where it finds none. */
export function ownedByOperator(subject: string, owner: KubeObject): Failure {
  return new Failure(
    `${subject} belongs to the operator of ${owner.kind}/${owner.metadata.name}, which would not take over a rebound claim.`,
    dataKindOf(owner)?.replacing ??
      `Use the operator's own way: create a second ${owner.kind} from a backup or as a replica of this one, and then switch over.`,
  );
}

export function refuseOwnedClaim(claim: KubeObject): void {
  const owner = mapsAt(claim, 'metadata.ownerReferences').find(({ kind }) => kind !== 'StatefulSet');
  if (!owner) return;
  const object = {
    apiVersion: String(owner.apiVersion),
    kind: String(owner.kind),
    metadata: { name: String(owner.name) },
  };
  throw ownedByOperator(`The claim ${claim.metadata.namespace}/${claim.metadata.name}`, object);
}

export function nameTaken(to: ClaimName, where: string): Failure {
  return new Failure(
    `The name is taken: ${where} has a claim ${shown(to)} already.`,
    'Choose another name, or move that claim first.',
  );
}

/** The failure for a new claim that was created without the old volume, with the steps to recover. */
export function claimWithoutVolume({ from, to, volume, manifest }: Rebinding): Failure {
  const { name } = volume.metadata;
  const retain =
    asVolume(volume).reclaimPolicy === 'Retain'
      ? ''
      : `First run \`kubectl patch pv ${name} -p '{"spec":{"persistentVolumeReclaimPolicy":"Retain"}}'\`. `;
  const inGit = manifest ? '' : `, give the new claim \`volumeName: ${name}\` in Git`;
  return new Failure(
    `The claim ${shown(to)} was created without the volume of ${shown(from)}. The data is still on the volume ${name}.`,
    `${retain}Scale the pods of the new claim to zero${inGit}, and merge that. Save what they have written to it. Then run \`kubectl delete pvc ${to.name} --namespace ${to.namespace}\`, and this command again.`,
  );
}

/** The rebinding of a claim that no move has touched yet. Throws if it cannot start. */
export async function startRebinding(
  api: KubeApi,
  command: string,
  from: ClaimName,
  to: ClaimName,
): Promise<Rebinding & { readonly claim: KubeObject }> {
  const claim = await liveClaim(api, from);
  if (!claim)
    throw new Failure(
      `The cluster has no claim ${shown(from)}.`,
      'Check the context, run `git pull`, and see that Argo CD has synced the claim.',
    );
  refuseOwnedClaim(claim);
  const volume = await boundVolumeOf(api, claim);
  refuseOtherMove(volume, command);
  if (await liveClaim(api, to)) throw nameTaken(to, 'the cluster');
  return { from, to, volume, claim };
}

/**
 * Continues a switch that was made by hand. `asked` is the new claim's `volumeName` in Git. If that is not the old
 * volume, it throws with the steps to recover.
 */
export async function adoptRebinding(
  api: KubeApi,
  command: string,
  rebinding: Rebinding,
  asked: string,
): Promise<Rebinding> {
  const { from, to, volume } = rebinding;
  refuseOtherMove(volume, command);
  const isMerged = (await liveClaim(api, to)) !== undefined;
  if (!isMerged && asVolume(volume).phase === 'Bound')
    throw new Failure(
      `The working tree has ${shown(to)} in place of ${shown(from)} already, and the move has not begun.`,
      UNDO_THE_EDIT,
    );
  if (asked !== volume.metadata.name) throw claimWithoutVolume(rebinding);
  return rebinding;
}
