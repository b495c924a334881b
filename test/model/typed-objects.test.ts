import { toResource } from '../../core/model/resource';

const typed = (apiVersion, kind, fields, metadata = {}) =>
  toResource({ apiVersion, kind, metadata: { name: 'a', ...metadata }, ...fields }, { cluster: 'test' });
const pod = { initContainers: [{ image: 'first' }], containers: [{ image: 'second' }] };
const template = { metadata: { labels: { app: 'a' } }, spec: pod };

test.each([
  ['apps/v1', 'Deployment', { spec: { template } }, true],
  ['apps/v1', 'DaemonSet', { spec: { template, updateStrategy: { type: 'OnDelete' } } }, false],
  ['batch/v1', 'CronJob', { spec: { jobTemplate: { spec: { template } } } }, false],
  ['v1', 'Pod', { spec: pod }, false],
])('%s %s has its pods', (apiVersion, kind, fields, rolls) => {
  expect(typed(apiVersion, kind, fields, template.metadata)).toMatchObject({
    containers: [{ image: 'first' }, { image: 'second' }],
    podLabels: { app: 'a' },
    replicas: 1,
    rolls,
  });
});

test("another group's Deployment is no workload", () => {
  expect(typed('example.com/v1', 'Deployment', { spec: { template } })).not.toHaveProperty('pod');
});

test('fields of the wrong type read as empty', () => {
  const spec = { template: { spec: { containers: [null, { args: 'a', ports: [7] }], volumes: 'a' } } };
  expect(typed('apps/v1', 'Deployment', { spec }).pod).toMatchObject({
    containers: [{ args: [] }, { args: [], ports: [{ hostPort: 0 }] }],
    volumes: [],
  });
});

test.each([
  [
    'storage.k8s.io/v1',
    'StorageClass',
    {},
    { reclaimPolicy: 'Delete', deletes: true, volumeBindingMode: 'Immediate', isDefault: false },
  ],
  [
    'snapshot.storage.k8s.io/v1',
    'VolumeSnapshotClass',
    { driver: 'a' },
    { provisioner: 'a', parameters: {} },
  ],
  ['v1', 'PersistentVolume', {}, { reclaimPolicy: 'Retain', className: '' }],
  ['v1', 'PersistentVolumeClaim', { spec: { storageClassName: 'a' } }, { className: 'a', volumeName: '' }],
])("%s %s has the server's defaults", (apiVersion, kind, fields, expected) => {
  expect(typed(apiVersion, kind, fields)).toMatchObject(expected);
});

test("the old annotation wins over a claim's storageClassName", () => {
  const annotations = { 'volume.beta.kubernetes.io/storage-class': 'old' };
  const claim = typed('v1', 'PersistentVolumeClaim', { spec: { storageClassName: 'new' } }, { annotations });
  expect(claim.className).toBe('old');
});
