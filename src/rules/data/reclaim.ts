import { textAt, unique } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { asClaim } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { isVolume, type ClassResource, type Resource } from '../../../core/model/resource';

const UNKNOWN = 'With reclaim policy Delete, the data goes too.';

const policyOf = (holder: string, policy: string): string =>
  `${holder} has reclaim policy ${policy}, so ${policy === 'Retain' ? 'the data stays on a released volume, which no new claim binds by itself' : 'the data goes too'}.`;

/** The class that claims without one get, if that is certain. */
export function defaultClassOf({ storageClasses, facts }: Cluster): string | undefined {
  const [only, other] = [
    ...storageClasses.filter(({ isDefault }) => isDefault),
    ...facts.builtinClasses.filter((builtinClass) => builtinClass.default),
  ];
  return other ? undefined : only?.name;
}

export function classNamed(name: string | undefined, cluster: Cluster): ClassResource | undefined {
  const wanted = name ?? defaultClassOf(cluster);
  return cluster.storageClasses.find((storageClass) => storageClass.name === wanted);
}

/** What becomes of the data when claims of these classes are deleted. Undefined stands for the default class. */
export function reclaimOfClasses(names: readonly (string | undefined)[], cluster?: Cluster): string {
  const classes = names.map((name) => cluster && classNamed(name, cluster));
  return unique(
    classes.map((storageClass) =>
      storageClass ? policyOf(storageClass.target, storageClass.reclaimPolicy) : UNKNOWN,
    ),
  ).join(' ');
}

/** The same for one claim. A volume that is made for it by hand has a policy of its own. */
export function reclaimOfClaim(claim: KubeObject, namespace?: string, cluster?: Cluster): string {
  const { className, volumeName } = asClaim(claim);
  const volume = cluster?.resources
    .filter(isVolume)
    .find(({ name, claimRef }) =>
      volumeName
        ? name === volumeName
        : claimRef.name === claim.metadata.name && claimRef.namespace === namespace,
    );
  if (volume) return policyOf(volume.target, volume.reclaimPolicy);
  if (volumeName || textAt(claim, 'spec.storageClassName') === '') return UNKNOWN;
  return reclaimOfClasses([className || undefined], cluster);
}

/** The same for the claims of a StatefulSet. */
export function reclaimOfReplicas({ object, namespace }: Resource, cluster?: Cluster): string {
  const claims = asStatefulSet(object)?.claimsOf(0) ?? [];
  return unique(claims.map((claim) => reclaimOfClaim(claim, namespace, cluster))).join(' ');
}
