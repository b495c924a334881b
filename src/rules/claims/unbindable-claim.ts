import { isSynced } from '../../../core/argocd/hooks';
import { textAt, textsAt, valueAt } from '../../../core/data';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { requestedSize, type Volume } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { hasPlaceholder } from '../../../core/model/placeholders';
import { isVolume, type ClaimResource, type Resource } from '../../../core/model/resource';
import { defineRule, newlySeen, type Observation } from '../../../core/model/rule';
import { classNamed, defaultClassOf, namesNoClass } from '../data/reclaim';

type VolumeResource = Resource & Volume;

interface Mismatch {
  readonly reason: string;
  readonly hint: string;
  /** Whether a claim that was bound earlier can have come to differ in this way. */
  readonly mayBeBound?: boolean;
}

const describeClass = (name: string): string => (name ? `the class ${name}` : 'no class');

/** The checks that Kubernetes makes of a volume that has no `claimRef`. */
function* mismatchesOf(claim: ClaimResource, volume: VolumeResource, cluster: Cluster): Iterable<Mismatch> {
  const hint = 'Make the claim and the volume agree.';
  const getsDefault = namesNoClass(claim);
  const className = getsDefault ? defaultClassOf(cluster) : claim.className;
  if (className !== undefined && className !== volume.className)
    yield {
      reason: `the claim ${getsDefault ? `gets the default class ${className}` : `has ${describeClass(className)}`}, and the volume has ${describeClass(volume.className)}`,
      hint: `Give a new claim storageClassName: "${volume.className}", or give the volume the claim's class.`,
      mayBeBound: getsDefault,
    };
  const size = requestedSize(claim.object);
  const capacity = valueAt(volume.object, 'spec.capacity.storage');
  if (bytesOf(size) > bytesOf(capacity))
    yield {
      reason: `the claim asks for ${String(size)}, and the volume has ${String(capacity)}`,
      hint,
      mayBeBound: classNamed(volume.className, cluster)?.allowVolumeExpansion ?? volume.className !== '',
    };
  const lacking = textsAt(claim.object, 'spec.accessModes').filter(
    (mode) => !volume.accessModes.includes(mode),
  );
  if (lacking.length > 0) yield { reason: `the volume lacks ${lacking.join(' and ')}`, hint };
  for (const [field, fallback] of [
    ['volumeMode', 'Filesystem'],
    ['volumeAttributesClassName', ''],
  ] as const) {
    const [wanted, offered] = [claim, volume].map(({ object }) => textAt(object.spec, field) ?? fallback);
    if (wanted !== offered) yield { reason: `they differ in ${field}`, hint, mayBeBound: fallback === '' };
  }
}

function mainMismatchOf(
  claim: ClaimResource,
  volume: VolumeResource,
  cluster: Cluster,
): Mismatch | undefined {
  const { name, namespace } = volume.claimRef;
  const hint = 'A volume binds one claim. Add another volume, or correct the name.';
  // Kubernetes binds a claim and a volume that name each other without any check.
  if (name)
    return name === claim.name && namespace === claim.namespace
      ? undefined
      : { reason: `its claimRef reserves it for ${namespace}/${name}`, hint };
  const rival = cluster.claims.find(
    (other) =>
      other.volumeName === volume.name && (other.name !== claim.name || other.namespace !== claim.namespace),
  );
  const mismatches = [...mismatchesOf(claim, volume, cluster)];
  if (rival)
    mismatches.push({ reason: `${rival.namespace}/${rival.name} names it too`, hint, mayBeBound: true });
  return mismatches.find(({ mayBeBound }) => !mayBeBound) ?? mismatches[0];
}

interface Unbindable extends Mismatch {
  readonly claim: ClaimResource;
}

function unbindableIn(cluster: Cluster): Unbindable[] {
  const volumes = new Map(cluster.resources.filter(isVolume).map((volume) => [volume.name, volume]));
  return cluster.claims.filter(isSynced).flatMap((claim) => {
    const volume = volumes.get(claim.volumeName);
    if (!volume || hasPlaceholder([claim.object.spec, volume.className, volume.claimRef])) return [];
    const mismatch = mainMismatchOf(claim, volume, cluster);
    return mismatch ? { ...mismatch, claim } : [];
  });
}

function observe({ claim, reason, hint }: Unbindable, isSure: boolean): Observation {
  return {
    subject: claim,
    at: claim.renderedBy ? ['values'] : ['spec', 'volumeName'],
    severity: isSure ? 'error' : 'warning',
    message: `${claim.target} cannot bind the volume ${claim.volumeName}: ${reason}. ${isSure ? 'The claim stays' : 'Unless it is bound already, the claim stays'} Pending.`,
    hint,
  };
}

export const unbindableClaim = defineRule('unbindable-claim', 'check', {
  why: "A claim's `volumeName` is a volume that it cannot bind: the volume is reserved for another claim, is too small, or has another class or other modes. A claim without a class gets the default class, also with a `volumeName`. It is a warning for a claim that may be bound already.",
  fix: 'Make the claim and the volume agree. For a volume without a class, give the claim `storageClassName: ""`.',
  isChangeEnough: true,
  cluster: (cluster) => unbindableIn(cluster).map((found) => observe(found, !found.mayBeBound)),
  change(comparison) {
    const keyOf = ({ claim }: Unbindable): string => `${claim.namespace}/${claim.name}`;
    const wasBound = ({ name, namespace, volumeName }: ClaimResource): boolean =>
      comparison.before.ofKind('PersistentVolume').some((volume) => volume.name === volumeName) &&
      comparison.before.claims.some(
        (old) => old.name === name && old.namespace === namespace && old.volumeName === volumeName,
      );
    // Kubernetes does not check a claim again once it is bound.
    return newlySeen(comparison, unbindableIn, keyOf)
      .filter(({ claim }) => comparison.pairOf(claim).after && !wasBound(claim))
      .map((found) => observe(found, !comparison.pairOf(found.claim).before));
  },
});
