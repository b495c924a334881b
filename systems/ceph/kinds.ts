import { firstMerge } from '../../core/advice';
import { mapsAt, textAt, valueAt } from '../../core/data';
import { annotationOf, type KubeObject } from '../../core/kubernetes/object';
import { imageVersionAt, type DataKind, type DataLoss, type FindObjects } from '../common/data-kind';
import type { StorageSetting } from '../common/system';

const ROOK_GROUP = 'ceph.rook.io';

const isSet = (object: KubeObject, field: string): boolean => valueAt(object.spec, field) === true;
const isForced = (object: KubeObject): boolean =>
  annotationOf(object, 'rook.io/force-deletion')?.toLowerCase() === 'true';

function copies({ spec }: KubeObject): Record<string, boolean> {
  const pools = [
    spec,
    valueAt(spec, 'metadataPool'),
    valueAt(spec, 'dataPool'),
    ...mapsAt(spec, 'dataPools'),
  ];
  return {
    'it keeps only one copy of its data': pools.some((pool) => valueAt(pool, 'replicated.size') === 1),
  };
}

/** A kind that Rook deletes only when it is empty, unless Rook is told to empty it. */
function container(kind: string, noun: string, contents: string): DataKind {
  return {
    group: ROOK_GROUP,
    kind,
    loss: (object) => ({
      text: isForced(object)
        ? `With rook.io/force-deletion, Rook erases all ${contents} in the ${noun}.`
        : `Rook holds it in Terminating, which cannot be undone, and removes the ${noun} once it has no ${contents}.`,
    }),
    exposures: (object) => ({
      [`rook.io/force-deletion erases its ${contents} with it`]: isForced(object),
      ...copies(object),
    }),
  };
}

/** A kind whose pools are deleted with it, unless one of `fields` preserves them. */
function withPools(kind: string, fields: readonly [string, ...string[]], text: string): DataKind {
  const keeper = (object: KubeObject): string | undefined => fields.find((field) => isSet(object, field));
  return {
    group: ROOK_GROUP,
    kind,
    loss(object) {
      const field = keeper(object);
      if (!field) return { text, safeWay: `Keep it, or ${firstMerge(`sets ${fields[0]}`)}.` };
      return {
        text: `With ${field} its pools and their data stay, but Rook stops serving them.`,
        isKept: true,
      };
    },
    exposures: (object) => ({ [`it loses ${fields[0]}`]: !keeper(object), ...copies(object) }),
  };
}

function clusterLoss(object: KubeObject): DataLoss {
  if (isSet(object, 'external.enable'))
    return { text: 'The data stays in the external Ceph cluster, and its volumes here no longer mount.' };
  return {
    text: textAt(object.spec, 'cleanupPolicy.confirmation')
      ? 'With its cleanupPolicy, Rook wipes the disks and host folders, and every volume is lost.'
      : 'Rook stops Ceph once no pool or volume depends on it, and that cannot be called off. A new CephCluster does not take over the disks.',
  };
}

function bucketLoss(object: KubeObject, find: FindObjects): DataLoss {
  const name = textAt(object.spec, 'storageClassName');
  const storageClass = find('StorageClass').find(({ metadata }) => metadata.name === name);
  if (!storageClass)
    return { text: `Unless its class ${name} says Retain, the bucket is purged with every object in it.` };
  return storageClass.reclaimPolicy === 'Retain' || textAt(storageClass, 'parameters.bucketName')
    ? { text: `Its class ${name} keeps the bucket, and only its credentials go.`, isKept: true }
    : {
        text: `Its class ${name} has reclaim policy Delete, so the bucket is purged with every object in it.`,
      };
}

export const CEPH_KINDS: readonly DataKind[] = [
  {
    group: ROOK_GROUP,
    kind: 'CephCluster',
    loss: clusterLoss,
    versions: (object) => imageVersionAt(object, 'spec.cephVersion.image', 'ceph'),
  },
  container('CephBlockPool', 'pool', 'images'),
  container('CephBlockPoolRadosNamespace', 'namespace', 'images'),
  container('CephFilesystemSubVolumeGroup', 'group', 'subvolumes'),
  withPools(
    'CephFilesystem',
    ['preserveFilesystemOnDelete', 'preservePoolsOnDelete'],
    'Rook removes the file system and its pools once it has no subvolumes. Files outside subvolumes are lost with them.',
  ),
  withPools(
    'CephObjectStore',
    ['preservePoolsOnDelete'],
    'Rook holds it in Terminating, which cannot be undone, and removes its pools once it has no buckets or users.',
  ),
  { group: 'objectbucket.io', kind: 'ObjectBucketClaim', loss: bucketLoss },
];

/** Fields that say where the data of an object is. Each key begins with the kind, which stands for its spec. */
export const FIXED_FIELDS: readonly StorageSetting[] = [
  {
    key: 'CephFilesystem.dataPools',
    items: ({ values }) =>
      mapsAt(values, 'CephFilesystem.dataPools').map((pool, index) => textAt(pool, 'name') ?? `data${index}`),
    effect:
      'No file moves: existing ones stay in the old pool, which Rook no longer reconciles, and a new pool starts empty.',
    safeWay: 'Keep the names of the pools, and add a new one at the end.',
  },
  ...['dataChunks', 'codingChunks'].map((field) => ({
    key: `CephBlockPool.erasureCoded.${field}`,
    fallback: '0',
    effect: 'Ceph cannot change how an existing pool stores its data, so the pool stays as it is.',
    safeWay: 'Add a pool and a class, and move the claims one by one.',
  })),
  ...['bucketName', 'storageClassName'].map((field) => ({
    key: `ObjectBucketClaim.${field}`,
    effect: 'No object moves: the claim stays bound to the old bucket, and making it again may purge that.',
    safeWay: 'Add a second claim, and copy the objects.',
  })),
];
