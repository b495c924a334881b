import { change, edit, removal } from './changes';
import { object, written } from './given';
import { cephObject, chart, fast, running } from './storage-given';

const ONE = 'error Application/one';

const bump = (name, from, to) => change(written(chart(name, {}, from)), written(chart(name, {}, to)));
const imageBump = (image, from, to, container?) =>
  change(written(running(`${image}:${from}`, container)), written(running(`${image}:${to}`, container)));
const cephBump = (...tags) =>
  change(
    ...tags.map((tag) =>
      written(cephObject('CephCluster', { cephVersion: { image: `quay.io/ceph/ceph:${tag}` } })),
    ),
  );

const FORCED = { annotations: { 'rook.io/force-deletion': 'true' } };
const KEPT = { preserveFilesystemOnDelete: true };
const bucket = object('objectbucket.io/v1alpha1', 'ObjectBucketClaim', 'photos', {
  spec: { storageClassName: 'fast' },
});
const bucketRemoval = (reclaimPolicy) => {
  const storageClass = fast('rook-ceph.ceph.rook.io/bucket', {}, { reclaimPolicy });
  return edit([bucket, storageClass], storageClass);
};
const pool = (size, metadata?) => cephObject('CephBlockPool', { replicated: { size } }, metadata);

export const TABLES = {
  'version-step': [
    ['Longhorn over a minor', bump('longhorn', '1.10.2', '1.12.1'), ONE],
    ['Longhorn back by a patch', bump('longhorn', '1.11.3', '1.11.2'), ONE],
    ['Longhorn to the next minor', bump('longhorn', '1.11.3', '1.12.1')],
    [
      "Longhorn's image over a minor",
      imageBump('longhornio/longhorn-manager', 'v1.9.2', 'v1.11.3'),
      'error Deployment/driver',
    ],
    ['Rook over a minor', bump('rook-ceph', 'v1.18.11', 'v1.20.6'), ONE],
    ['Rook 1.20 from an early 1.19', bump('rook-ceph', 'v1.19.4', 'v1.20.6'), ONE, /1\.19\.5/],
    ['Rook 1.20 from a late one', bump('rook-ceph', 'v1.19.5', 'v1.20.6')],
    [
      "Rook's image",
      imageBump('rook/ceph', 'v1.17.9', 'v1.19.10', { args: ['ceph', 'operator'] }),
      'error Deployment/driver',
    ],
    ["Rook's toolbox", imageBump('rook/ceph', 'v1.17.9', 'v1.19.10', { command: ['/bin/bash'] })],
    ['the next major of Ceph', cephBump('v19.2.3', 'v20.2.4'), 'warning CephCluster/ceph'],
    ['the major before', cephBump('v20.2.4', 'v19.2.3'), 'error CephCluster/ceph'],
    ['a patch of Ceph', cephBump('v19.2.3', 'v19.2.6-20260801')],
  ],

  'object-removed': [
    ['a pool that is forced', removal(pool(3, FORCED)), 'error CephBlockPool/ceph', /erases all images/],
    ['a file system', removal(cephObject('CephFilesystem')), 'error CephFilesystem/ceph'],
    [
      'a file system that is preserved',
      removal(cephObject('CephFilesystem', KEPT)),
      'warning CephFilesystem/ceph',
    ],
    ['a user of an object store', removal(cephObject('CephObjectStoreUser'))],
    ['a bucket', bucketRemoval('Delete'), 'error ObjectBucketClaim/photos', /purged/],
    ['a bucket that is retained', bucketRemoval('Retain'), 'warning ObjectBucketClaim/photos'],
    [
      'a Longhorn volume',
      removal(object('longhorn.io/v1beta2', 'Volume', 'data')),
      'error Volume/data',
      /even with reclaim policy Retain/,
    ],
  ],

  'protection-lifted': [
    ['force-deletion', edit(pool(3), pool(3, FORCED)), 'error CephBlockPool/ceph', /force-deletion/],
    ['a single copy', edit(pool(3), pool(1)), 'error CephBlockPool/ceph'],
    ['two copies', edit(pool(3), pool(2))],
    [
      'a file system that is no longer preserved',
      edit(cephObject('CephFilesystem', KEPT), cephObject('CephFilesystem')),
      'error CephFilesystem/ceph',
    ],
  ],
};
