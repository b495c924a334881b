/* What becomes of the data in a claim when the claim, its StatefulSet or its custom resource is deleted. */
import { hiddenClassesOf } from '../../../charts/drivers/lookup';
import { groupBy, textAt, unique } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { asClaim } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { BuiltinClass } from '../../../core/model/facts';
import { isClaim, isVolume, type ClassResource, type Resource } from '../../../core/model/resource';
import { dataKindOf } from '../../../systems';
import type { ClaimSet, DataLoss, FindObjects } from '../../../systems/common/data-kind';

function describePolicy(holder: { target: string; reclaimPolicy: string } | undefined): string {
  if (!holder) return 'With reclaim policy Delete, the data goes too.';
  return `${holder.target} has reclaim policy ${holder.reclaimPolicy}, so ${holder.reclaimPolicy === 'Retain' ? 'the data stays on a released volume, which no new claim binds by itself' : 'the data goes too'}.`;
}

/** The classes that the cluster has although Git does not declare them. */
export function undeclaredClasses({ facts, releases }: Cluster): BuiltinClass[] {
  return [...facts.builtinClasses, ...hiddenClassesOf(releases)];
}

/** Whether it is a claim that gets the default class. One with `storageClassName: ""` asks for no class at all. */
export function namesNoClass(claim: Resource | undefined): boolean {
  return (
    claim !== undefined &&
    isClaim(claim) &&
    !claim.className &&
    textAt(claim.object, 'spec.storageClassName') === undefined
  );
}

/** The class of a claim that sets no class. Undefined unless the cluster has exactly one default. */
export function defaultClassOf(cluster: Cluster): string | undefined {
  const defaults = [
    ...cluster.storageClasses.filter(({ isDefault }) => isDefault),
    ...undeclaredClasses(cluster).filter((undeclared) => undeclared.default),
  ];
  const [only, other] = unique(defaults.map(({ name }) => name));
  return other === undefined ? only : undefined;
}

/** Without a name, this is the default class. */
export function classNamed(name: string | undefined, cluster: Cluster): ClassResource | undefined {
  const className = name ?? defaultClassOf(cluster);
  return cluster.storageClasses.find((storageClass) => storageClass.name === className);
}

export function reclaimOfClasses(names: readonly (string | undefined)[], cluster?: Cluster): string {
  return unique(names.map((name) => describePolicy(cluster && classNamed(name, cluster)))).join(' ');
}

/** Says what becomes of the data when one claim is deleted. A static volume has its own reclaim policy. */
export function reclaimOfClaim(claim: KubeObject, namespace?: string, cluster?: Cluster): string {
  const { className, volumeName } = asClaim(claim);
  const volumes = cluster?.resources.filter(isVolume) ?? [];
  const volume = volumeName
    ? volumes.find(({ name }) => name === volumeName)
    : volumes.find(
        ({ claimRef }) => claimRef.name === claim.metadata.name && claimRef.namespace === namespace,
      );
  if (volume || volumeName || textAt(claim, 'spec.storageClassName') === '') return describePolicy(volume);
  return reclaimOfClasses([className || undefined], cluster);
}

export function reclaimOfReplicas({ object, namespace }: Resource, cluster?: Cluster): string {
  const claims = asStatefulSet(object)?.claimsOf(0) ?? [];
  return unique(claims.map((claim) => reclaimOfClaim(claim, namespace, cluster))).join(' ');
}

/** Lets the description of a system look up other objects, such as the settings of its operator. */
export function finderIn(cluster?: Cluster): FindObjects {
  return (kind) => (cluster?.ofKind(kind) ?? []).map(({ object }) => object);
}

/** The object with the namespace to which it is applied, since the settings of that Namespace may count for it. */
export function placedObject({ object, namespace }: Resource): KubeObject {
  return namespace === object.metadata.namespace
    ? object
    : { ...object, metadata: { ...object.metadata, namespace } };
}

/** What deleting a custom resource does, if it is itself the storage. */
export function lossOf(resource: Resource, cluster?: Cluster): DataLoss | undefined {
  return dataKindOf(resource.object)?.loss?.(placedObject(resource), finderIn(cluster));
}

/** The claims that an operator creates for a custom resource. */
export function claimSetsOf({ object }: Resource, cluster?: Cluster): ClaimSet[] {
  return dataKindOf(object)?.claims?.(object, finderIn(cluster)) ?? [];
}

/** Says what deleting their custom resource does to these claims. */
export function describeRetention(claimSets: readonly ClaimSet[], cluster?: Cluster): string {
  const groups = [...groupBy(claimSets, ({ because }) => because).values()];
  const sentences = groups.map((sets) => {
    const [{ areDeleted, because }] = sets;
    const fields = unique(sets.map(({ field }) => field)).join(', ');
    const claims = groups.length > 1 ? `The claims of ${fields}` : 'Its claims';
    const classes = sets.map(({ className }) => className);
    const reclaim = reclaimOfClasses(classes, cluster);
    if (areDeleted === undefined)
      return `The storage that it asks for in ${fields} may go with it: ${because}. ${reclaim}`;
    return areDeleted
      ? `${claims} go with it, because ${because}. ${reclaim}`
      : `${claims} stay behind, because ${because}, and a successor under another name starts empty.`;
  });
  return sentences.join(' ');
}
