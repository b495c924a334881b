/* Finds the claims that leave Git and hand their volumes to new claims. */
import { isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { sameData, textAt, textsAt, unique, valueAt } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import type { KubeObject } from '../../../core/kubernetes/object';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { asClaim, requestedSize, type Volume } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import {
  isClaim,
  isVolume,
  isWorkload,
  type ClaimResource,
  type Resource,
} from '../../../core/model/resource';
import { once } from '../../../core/read';
import { dataAtRiskOf } from './data-at-risk';
import { backupsOf } from './protections';
import { classNamed, defaultClassOf } from './reclaim';
import { hasTemplateFor, usesClaim } from './still-needed';
import { leavesClaimsBehind, stoppedSetsThatMove } from './stopped-sets';

/** A claim of the base. `holder` is the claim itself, or the StatefulSet that has made it. */
export interface OldClaim {
  readonly name: string;
  readonly namespace?: string;
  readonly object: KubeObject;
  readonly holder: Resource;
}

export interface Rebinding {
  readonly from: OldClaim;
  readonly to: ClaimResource;
  /** The volume after the change, if Git declares it. */
  readonly volume?: Resource & Volume;
  /** Why the volume cannot be handed over in this way, as the end of a sentence. */
  readonly whyImpossible?: string;
}

type Named = Pick<OldClaim, 'name' | 'namespace'>;

export const claimKey = ({ namespace, name }: Named): string => `${namespace}/${name}`;

const volumeNamed = (name: string, { resources }: Cluster): (Resource & Volume) | undefined =>
  resources.filter(isVolume).find((volume) => volume.name === name);

/** A stopped StatefulSet does not show how many claims it has, so each arrival of a fitting name counts as one. */
function claimsOfReplicas(holder: Resource, arrivals: readonly Resource[], after: Cluster): OldClaim[] {
  const set = asStatefulSet(holder.object);
  if (!set?.hasClaims) return [];
  const successor = after.ofKind(holder.kind).find(({ name }) => name === holder.name);
  const replicas = Math.max(set.replicas, (successor && asStatefulSet(successor.object)?.replicas) ?? 0, 1);
  const arrives = ({ metadata }: KubeObject): boolean => arrivals.some(({ name }) => name === metadata.name);
  return Array.from({ length: arrivals.length + 1 }, (_, replica) => set.claimsOf(replica))
    .filter((claims, replica) => replica < replicas || claims.some(arrives))
    .flat()
    .map((object) => ({ name: object.metadata.name, namespace: holder.namespace, object, holder }));
}

const arrivalsIn = once(({ objects }: Comparison) =>
  objects.flatMap(({ before, after }) =>
    !before && after && isClaim(after) && after.volumeName ? after : [],
  ),
);

const departuresIn = once((comparison: Comparison): OldClaim[] => {
  const arrivals = arrivalsIn(comparison);
  if (arrivals.length === 0) return [];
  const removed = comparison.objects.flatMap(({ before, after }) => (before && !after ? before : []));
  return [
    ...removed.filter(isClaim).map((claim) => ({ ...claim, holder: claim })),
    ...removed.flatMap((holder) => claimsOfReplicas(holder, arrivals, comparison.after)),
  ];
});

/** The volume of a claim, if Git names it. */
function knownVolumeOf(claim: OldClaim, { resources }: Cluster): string | undefined {
  const reserved = resources.filter(isVolume).find(({ claimRef }) => claimKey(claimRef) === claimKey(claim));
  return asClaim(claim.object).volumeName || reserved?.name;
}

/** The places at which pods mount a claim. They stay the same if the workload moves to another namespace. */
export const placesOf = (claim: Named, { workloads }: Cluster): string[] =>
  workloads
    .filter(({ namespace }) => namespace === claim.namespace)
    .flatMap(({ target, pod }) =>
      pod.volumes.flatMap(({ name, persistentVolumeClaim: source }) =>
        source?.claimName === claim.name ? `${target} ${name}` : [],
      ),
    );

/** Undefined for a default class that Git does not show. */
export function classOfClaim(claim: KubeObject, cluster: Cluster): string | undefined {
  return asClaim(claim).className || (textAt(claim, 'spec.storageClassName') ?? defaultClassOf(cluster));
}

function mismatchOf({ from, to, volume }: Rebinding, { before }: Comparison): string | undefined {
  const [oldClass, newClass] = [from, to].map(({ object }) => classOfClaim(object, before));
  if (oldClass !== undefined && newClass !== undefined && oldClass !== newClass) return 'its class differs';
  const [oldModes, newModes] = [from, to].map(({ object }) => [
    textsAt(object, 'spec.accessModes').toSorted(),
    textAt(object, 'spec.volumeMode') ?? 'Filesystem',
  ]);
  if (!sameData(oldModes, newModes)) return 'its modes differ';
  const capacity = valueAt(volume?.object, 'spec.capacity.storage') ?? requestedSize(from.object);
  return bytesOf(requestedSize(to.object)) > bytesOf(capacity) ? 'it is larger' : undefined;
}

/** Argo CD undoes live edits of a volume that is in Git, so the volume's manifest must allow the handover. */
function whyVolumeCannotMove({ from, to, volume }: Rebinding, { before }: Comparison): string | undefined {
  const old = volumeNamed(to.volumeName, before);
  const known = knownVolumeOf(from, before);
  if (known !== undefined && known !== to.volumeName) return `the old claim has the volume ${known}`;
  const rival = before.claims.find(
    (claim) => claim.volumeName === to.volumeName && claimKey(claim) !== claimKey(from),
  );
  if (rival) return `that volume belongs to ${claimKey(rival)}`;
  if (!old) return volume && known === undefined ? 'that volume is new' : undefined;
  const provisioner = classNamed(old.className, before)?.provisioner ?? '';
  const mayHaveMatched =
    !old.claimRef.name &&
    old.className === (classOfClaim(from.object, before) ?? '') &&
    (old.className === '' || provisioner === '' || provisioner.endsWith('/no-provisioner'));
  if (known === undefined && !mayHaveMatched) return "Git does not show that the volume is the old claim's";
  if (!volume) return 'the volume leaves Git';
  if (old.reclaimPolicy !== 'Retain' || volume.reclaimPolicy !== 'Retain')
    return "the volume's reclaim policy must be Retain before and after this change";
  const isReserved = old.claimRef.name !== '' || volume.claimRef.name !== '';
  return isReserved && claimKey(volume.claimRef) !== claimKey(to)
    ? "the volume's claimRef does not name it"
    : undefined;
}

function whyOldClaimIsUnsafe({ from }: Rebinding, comparison: Comparison): string | undefined {
  const { holder } = from;
  const outcome = comparison.fateOf(comparison.pairOf(holder));
  const options = syncOptionsOf(holder.object);
  const isGuarded =
    options.includes('Prune=false') && (options.includes('Delete=false') || isKeptByHelm(holder.object));
  const stays = isClaim(holder)
    ? isGuarded && outcome?.fate === 'orphaned'
    : leavesClaimsBehind(holder, comparison);
  if (!stays) return 'the old claim is not guarded against deletion';
  // A backup that stays with the old claim has a rule of its own.
  const isBackup = (resource: Resource): boolean =>
    !isWorkload(resource) && backupsOf(comparison.after).some(({ subject }) => subject === resource);
  const user = comparison.after.resources.find(
    (resource) => !isClaim(resource) && usesClaim(resource, from) && !isBackup(resource),
  );
  return user && `${user.target} still uses the old claim`;
}

/** Each new claim that names a volume, with the claim whose volume that is most likely meant to be. */
export const attemptedRebindings = once((comparison: Comparison): Rebinding[] => {
  const { before, after } = comparison;
  const olds = new Set(unique(departuresIn(comparison), claimKey));
  const news = new Set(arrivalsIn(comparison));
  const matchers: ((from: OldClaim, to: ClaimResource) => boolean)[] = [
    (from, to) => knownVolumeOf(from, before) === to.volumeName,
    (from, to) => placesOf(from, before).some((place) => placesOf(to, after).includes(place)),
    (from, to) => from.name === to.name,
    (from, to) =>
      olds.size === 1 &&
      news.size === 1 &&
      (from.namespace === to.namespace || from.holder.owner?.target === to.owner?.target),
  ];
  const pairs = matchers.flatMap((matches) =>
    [...olds].flatMap((from): Rebinding[] => {
      const to = [...news].find((candidate) => matches(from, candidate));
      if (!to) return [];
      olds.delete(from);
      news.delete(to);
      return [{ from, to, volume: volumeNamed(to.volumeName, after) }];
    }),
  );
  return pairs.map((pair) => {
    const rival = after.claims.find(
      (claim) => claim.volumeName === pair.to.volumeName && claimKey(claim) !== claimKey(pair.to),
    );
    const whyImpossible =
      whyOldClaimIsUnsafe(pair, comparison) ??
      whyVolumeCannotMove(pair, comparison) ??
      mismatchOf(pair, comparison) ??
      (rival && `${claimKey(rival)} names that volume too`);
    return { ...pair, whyImpossible };
  });
});

/** The rebindings that lose no data: the old claim stays in the cluster, and the new one waits for its volume. */
export const rebindingsOf = once((comparison: Comparison): Rebinding[] =>
  attemptedRebindings(comparison).filter(({ whyImpossible }) => whyImpossible === undefined),
);

export function rebindingFrom(claim: Named, comparison: Comparison): Rebinding | undefined {
  return rebindingsOf(comparison).find(({ from }) => claimKey(from) === claimKey(claim));
}

const claimsInGit = ({ namespace, object }: Resource, { claims }: Cluster): Resource[] =>
  claims.filter((claim) => claim.namespace === namespace && hasTemplateFor(object, claim.name));

/** The stopped StatefulSets whose new claims are still to be made, as Git has none for them. */
export function setsAwaitingClaims(comparison: Comparison): Required<Pair<Resource>>[] {
  return stoppedSetsThatMove(comparison).filter(
    ({ after }) => claimsInGit(after, comparison.after).length === 0,
  );
}

/** The StatefulSets that first start in a new namespace, where Git lacks some of their claims. `before` is the version that last ran. */
export function setsStartingElsewhere(comparison: Comparison): Required<Pair<Resource>>[] {
  return [...comparison.beforePause].flatMap(([stopped, before]) => {
    const { after } = comparison.pairOf(stopped);
    const set = asStatefulSet(before.object);
    if (!set || !after || after.namespace === before.namespace) return [];
    const needed = set.replicas * set.claimsOf(0).length;
    return claimsInGit(after, comparison.after).length < needed ? { before, after } : [];
  });
}

/** Whether a claim that leaves Git hands its volume on, or a StatefulSet all of its volumes. */
export function isRebound(holder: Resource, comparison: Comparison): boolean {
  if (setsAwaitingClaims(comparison).some(({ before }) => before.object === holder.object)) return true;
  const claims = departuresIn(comparison).filter((claim) => claim.holder.object === holder.object);
  return claims.length > 0 && claims.every((claim) => rebindingFrom(claim, comparison));
}

/** Whether a namespace, or one Application in it, had data on the base, and hands all of it on. */
export function isVacated(namespace: string | undefined, comparison: Comparison, owner?: Resource): boolean {
  const holders = comparison.before.resources.filter(
    (resource) =>
      resource.namespace === namespace &&
      (!owner || resource.owner?.target === owner.target) &&
      dataAtRiskOf(resource)?.holdsData,
  );
  return holders.length > 0 && holders.every((holder) => isRebound(holder, comparison));
}
