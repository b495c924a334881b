import { KEEP, syncOptionsOf } from '../../../core/argocd/names';
import { groupBy, textAt, unique, valueAt } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import type { KubeObject } from '../../../core/kubernetes/object';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStatefulSet, type StatefulSet } from '../../../core/kubernetes/stateful-set';
import { asClaim, CLAIM_SIZE, requestedSize } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { ClaimUser, Dataset, DatasetClaim } from '../../../core/model/dataset';
import { isClaim, isVolume, isWorkload, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { classNamed, claimSetsOf, defaultClassOf, lossOf, undeclaredClasses } from './reclaim';

/** Only this many replicas are modelled. The others are assumed to be like them. */
const MAX_REPLICAS = 100;

const keyIn = (namespace: string | undefined, name: string | undefined): string => `${namespace}/${name}`;

const usersByClaim = once(({ workloads }: Cluster) => {
  const users = workloads.flatMap((workload) =>
    workload.pod.volumes.flatMap(({ name, persistentVolumeClaim: claim }) =>
      claim ? { workload, volumeName: name, claimName: claim.claimName } : [],
    ),
  );
  return groupBy(users, ({ workload, claimName }) => keyIn(workload.namespace, claimName));
});

const volumesIn = once(({ resources }: Cluster) => {
  const volumes = resources.filter(isVolume);
  return {
    byName: new Map(volumes.map((volume) => [volume.name, volume])),
    byClaim: new Map(
      volumes.map((volume) => [keyIn(volume.claimRef.namespace, volume.claimRef.name), volume]),
    ),
  };
});

function describeClaim(
  object: KubeObject,
  { namespace }: Resource,
  cluster: Cluster,
  moreUsers: readonly ClaimUser[] = [],
): DatasetClaim {
  const { className: stated, volumeName } = asClaim(object);
  const key = keyIn(namespace, object.metadata.name);
  const { byName, byClaim } = volumesIn(cluster);
  const volume = volumeName ? byName.get(volumeName) : byClaim.get(key);
  const takesDefault = !stated && valueAt(object, 'spec.storageClassName') !== '';
  const className = takesDefault ? defaultClassOf(cluster) : stated || undefined;
  const storageClass = className === undefined ? undefined : classNamed(className, cluster);
  const ofClass = storageClass ?? undeclaredClasses(cluster).find(({ name }) => name === className);
  const provisioner = volume ? volume.csiDriver || undefined : ofClass?.provisioner;
  const users = [...moreUsers, ...(usersByClaim(cluster).get(key) ?? [])];
  return { object, isFullyKnown: true, className, storageClass, volume, provisioner, users };
}

function isGuardedOrConfirmed({ object }: Resource): boolean {
  const options = syncOptionsOf(object);
  return KEEP.every(
    (option) => options.includes(option) || options.includes(option.replace('false', 'confirm')),
  );
}

function toDataset(form: Dataset['form'], subject: Resource, claims: readonly DatasetClaim[]): Dataset {
  const [first] = claims;
  const size = requestedSize(first?.object);
  return {
    form,
    subject,
    label: subject.target,
    key: identityOf(subject),
    claims,
    size: typeof size === 'number' ? String(size) : textAt(first?.object, CLAIM_SIZE),
    className: first?.className,
    reclaimPolicy: (first?.volume ?? first?.storageClass)?.reclaimPolicy,
    isGuarded: isGuardedOrConfirmed(subject),
  };
}

function datasetsOfTemplates(subject: Resource, statefulSet: StatefulSet, cluster: Cluster): Dataset[] {
  // Claims outlive a scale to zero.
  const length = Math.min(Math.max(statefulSet.replicas, 1), MAX_REPLICAS);
  const replicas = Array.from({ length }, (_, replica) => statefulSet.claimsOf(replica));
  const selectorLabels = valueAt(subject.object, 'spec.selector.matchLabels') as object | undefined;
  return statefulSet.claimsOf(0).map((_, index) => {
    const template =
      textAt(subject.object, ['spec', 'volumeClaimTemplates', index, 'metadata', 'name']) ?? '';
    const users = isWorkload(subject) ? [{ workload: subject, volumeName: template }] : [];
    const claims = replicas
      .flatMap((ofReplica) => ofReplica[index] ?? [])
      // The controller gives each claim the labels of the StatefulSet's selector.
      .map((claim) => ({
        ...claim,
        metadata: { ...claim.metadata, labels: { ...claim.metadata.labels, ...selectorLabels } },
      }))
      .map((claim) => describeClaim(claim, subject, cluster, users));
    return {
      ...toDataset('template', subject, claims),
      template,
      label: `the claim template ${template} of ${subject.target}`,
      key: `${identityOf(subject)} ${template}`,
      isGuarded: isGuardedOrConfirmed(subject) || !statefulSet.deletesClaimsWhenDeleted,
    };
  });
}

function datasetsOfCustomResource(subject: Resource, cluster: Cluster): Dataset[] {
  const sets = claimSetsOf(subject, cluster);
  if (sets.length === 0) {
    const loss = lossOf(subject, cluster);
    return loss
      ? [{ ...toDataset('external', subject, []), reclaimPolicy: loss.isKept ? 'Retain' : 'Delete' }]
      : [];
  }
  const claims = sets.map(({ name, size, className, fixed, unowned, metadata: given }) => {
    const spec = { ...fixed, storageClassName: className, resources: { requests: { storage: size } } };
    const metadata = { name: `${subject.name} (${name})`, ...unowned, ...given };
    const claim = describeClaim(
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec },
      subject,
      cluster,
    );
    return { ...claim, isFullyKnown: false };
  });
  const areKept = sets.every(({ areDeleted }) => areDeleted === false);
  // A known operator lists its main claim first. For an unknown operator, the largest claim counts as the main one.
  const isUnknown = sets.every(({ areDeleted }) => areDeleted === undefined);
  const bytesIn = ({ object }: DatasetClaim): number => bytesOf(requestedSize(object)) || 0;
  const mainFirst = isUnknown ? claims.toSorted((a, b) => bytesIn(b) - bytesIn(a)) : claims;
  return [
    {
      ...toDataset('operator', subject, mainFirst),
      claims,
      isGuarded: areKept || isGuardedOrConfirmed(subject),
    },
  ];
}

function datasetsOfResource(resource: Resource, cluster: Cluster): Dataset[] {
  if (isClaim(resource))
    return [toDataset('claim', resource, [describeClaim(resource.object, resource, cluster)])];
  const statefulSet = asStatefulSet(resource.object);
  return statefulSet
    ? datasetsOfTemplates(resource, statefulSet, cluster)
    : datasetsOfCustomResource(resource, cluster);
}

/** All the data that Git asks for in a cluster. */
export const datasetsOf = once((cluster: Cluster): Dataset[] =>
  unique(
    cluster.resources.flatMap((resource) => datasetsOfResource(resource, cluster)),
    ({ key }) => key,
  ),
);
