/* The part of a rebinding that happens in the cluster, once Git has the new claims. */
import { textAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isBeingDeleted, type KubeObject } from '../../../core/kubernetes/object';
import { asClaim, asVolume } from '../../../core/kubernetes/volume';
import { reference, type KubeApi } from '../../load/live/api';
import type { Due, Situation } from '../move';
import { isBoundTo } from '../retain';
import { awaitPods, podsMounting, writersOf } from '../writers';
import { isNamed, liveClaim, shown, type Rebinding } from './rebinding';
import { claimWithoutVolume } from './refusals';

/** A rebinding with its two claims, as far as the cluster has them. */
export interface Handover extends Rebinding {
  readonly oldClaim?: KubeObject;
  readonly newClaim?: KubeObject;
}

/** Reads both claims. Throws if the volume is reserved for a third claim, or the new claim names another volume. */
export async function readHandover(api: KubeApi, rebinding: Rebinding): Promise<Handover> {
  const { from, to, volume } = rebinding;
  const { claimRef } = asVolume(volume);
  if (claimRef.name && !isNamed(claimRef, from) && !isNamed(claimRef, to))
    throw new Failure(
      `The claimRef of the volume ${volume.metadata.name} names ${shown(claimRef)}, which is no claim of this move.`,
      `The volume is retained. Find out who has given it to that claim. Once its claimRef names ${shown(from)} again, run this command again.`,
    );
  const [oldClaim, newClaim] = await Promise.all([liveClaim(api, from), liveClaim(api, to)]);
  const asked = newClaim && !isBeingDeleted(newClaim) && asClaim(newClaim).volumeName;
  if (asked && asked !== volume.metadata.name) throw claimWithoutVolume(rebinding);
  return { ...rebinding, oldClaim, newClaim };
}

/** The new claim of a StatefulSet is created once the StatefulSet has arrived, which shows that the switch is merged. */
async function dueForMissingClaim(
  { desired, live }: Situation,
  { to, volume, manifest }: Handover,
): Promise<Due> {
  const writers = manifest ? writersOf(desired, to.namespace, [to.name]) : [];
  const arrived = await Promise.all(
    writers.map(({ object, name }) => live.destination.get(reference(object, name, to.namespace))),
  );
  if (!manifest || !arrived.some(Boolean))
    return {
      needs: 'merge',
      because: `The cluster has no ${writers[0]?.target ?? `claim ${to.name}`} in the namespace ${to.namespace} yet.`,
    };
  return {
    needs: 'write',
    description: `Create the claim ${shown(to)} for the volume ${volume.metadata.name}.`,
    write: () => live.destination.create(manifest),
  };
}

async function awaitOldPods(api: KubeApi, { from, volume, oldClaim }: Handover): Promise<Due | undefined> {
  if (oldClaim && asClaim(oldClaim).volumeName !== volume.metadata.name) return undefined;
  const pods = await podsMounting(api, from.namespace, [from.name]);
  const running = pods.find((pod) => !isBeingDeleted(pod));
  if (!running) return awaitPods(pods);
  throw new Failure(
    `The pod ${from.namespace}/${running.metadata.name} still mounts the old claim, so the new one cannot have the volume yet.`,
    'The data is safe on the retained volume. Scale the workload of that pod to zero, in Git if it is there. Then run this command again.',
  );
}

async function dueForVolume(situation: Situation, handover: Handover): Promise<Due | undefined> {
  const api = situation.live.destination;
  const { to, volume, newClaim, manifest } = handover;
  if (!newClaim) return dueForMissingClaim(situation, handover);
  if (isBeingDeleted(newClaim))
    return { needs: 'time', because: `An earlier claim ${shown(to)} is still being deleted.` };
  if (isBoundTo(volume, newClaim)) return undefined;
  if (!manifest && !asClaim(newClaim).volumeName)
    return { needs: 'merge', because: `In the cluster, the claim ${shown(to)} has no volumeName yet.` };
  const uid = textAt(volume, 'spec.claimRef.uid');
  if (isNamed(asVolume(volume).claimRef, to) && (!uid || uid === textAt(newClaim, 'metadata.uid')))
    return { needs: 'time', because: `Kubernetes has not bound the claim ${shown(to)} yet.` };
  // With the uid of the old claim, Kubernetes would release the volume, or give it back to that claim.
  const claimRef = { ...to, uid: null, resourceVersion: null };
  const { resourceVersion } = volume.metadata as Data;
  return (
    (await awaitOldPods(api, handover)) ?? {
      needs: 'write',
      description: `Give the volume ${volume.metadata.name} to the claim ${shown(to)}.`,
      write: () => api.merge(volume, { metadata: { resourceVersion }, spec: { claimRef } }),
    }
  );
}

/** Undefined once each new claim is Bound. Writes come first, as a Pending claim may hold back the sync wave of another. */
export async function bindNewClaims(
  situation: Situation,
  handovers: readonly Handover[],
): Promise<Due | undefined> {
  const dues = await Promise.all(handovers.map((handover) => dueForVolume(situation, handover)));
  return ['write', 'time', 'merge'].map((needs) => dues.find((due) => due?.needs === needs)).find(Boolean);
}

/** The old claim, if it is still to be deleted. Throws if a revert has given it a volume of its own, to which pods may have written. */
export function oldClaimToDelete({ from, to, oldClaim, volume }: Handover): KubeObject | undefined {
  if (!oldClaim || isBeingDeleted(oldClaim)) return undefined;
  const { volumeName } = asClaim(oldClaim);
  if (['', volume.metadata.name].includes(volumeName)) return oldClaim;
  throw new Failure(
    `The data is in ${shown(to)}. The old claim ${shown(from)} was created anew during the move, and has the volume ${volumeName}.`,
    `A revert brings the old claim back empty. If pods have run since, save what they have written to it. Then run \`kubectl delete pvc ${from.name} --namespace ${from.namespace}\`, and this command again.`,
  );
}

export function deleteOldClaim(api: KubeApi, claim: KubeObject): Due {
  return {
    needs: 'write',
    description: `Delete the old claim ${claim.metadata.namespace}/${claim.metadata.name}, which has no volume any more.`,
    write: () => api.delete(claim, 'Background'),
  };
}
