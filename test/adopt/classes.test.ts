import { application, CHARTS, documents, storageClass, withValues } from '../support/manifests';
import { adopt } from './adopting';

const NFS = 'nfs.csi.k8s.io';
const DEFAULT = 'storageclass.kubernetes.io/is-default-class';
const EXPORT = { server: 'nas.example.com', share: '/export' };
const nfs = application('nfs', CHARTS.nfs);

test.each([
  ['nfs', nfs, NFS, { Server: 'nas.example.com', share: '/export', mountPermissions: '0770' }],
  [
    'hetzner',
    application('h', withValues(CHARTS.hetzner, { storageClasses: [] })),
    'csi.hetzner.cloud',
    undefined,
  ],
  ['efs', application('e', CHARTS.efs), 'efs.csi.aws.com', undefined],
  [
    'efs',
    application('e', CHARTS.efs),
    'efs.csi.aws.com',
    { provisioningMode: 'efs-ap', fileSystemId: 'fs-00000000', directoryPerms: '700', uid: '007' },
  ],
  ['yandex', nfs, 'disk-csi-driver.mks.ycloud.io', { type: 'network-nvme' }],
  ['static', nfs, 'kubernetes.io/no-provisioner', undefined],
  ['helm', application('l', CHARTS.other), 'storage-box.example.com', { numberOfReplicas: '3' }],
])(
  "a %s class keeps its parameters and the server's defaults",
  async (_, driver, provisioner, parameters) => {
    const { generated } = await adopt([driver, storageClass('fast', provisioner, { parameters })]);
    const { apiVersion, kind, metadata, ...fields } = await generated('classes/storageclass-fast');
    expect(fields).toEqual({
      provisioner,
      parameters,
      reclaimPolicy: 'Delete',
      volumeBindingMode: 'Immediate',
      allowVolumeExpansion: false,
    });
  },
);

test('what all classes share is said once, and no default is restated', async () => {
  const fields = { reclaimPolicy: 'Retain', allowVolumeExpansion: true };
  const { config } = await adopt([
    nfs,
    storageClass('a', NFS, { ...fields, parameters: EXPORT }, { annotations: { [DEFAULT]: 'true' } }),
    storageClass('b', NFS, { ...fields, parameters: { ...EXPORT, share: '/b' } }),
  ]);
  expect(config.components.nfs.server).toBe(EXPORT.server);
  expect(config.components.nfs.storageClasses).toEqual({
    a: { default: true, share: '/export' },
    b: { share: '/b' },
  });
});

test('of two provisioners, a class joins the one that has its name', async () => {
  const subdir = (name) =>
    application(name, withValues(CHARTS.subdir, { nfs: { server: name }, storageClass: { create: false } }));
  const { config } = await adopt([
    subdir('a'),
    subdir('b'),
    storageClass('fast', `cluster.local/b-${CHARTS.subdir.chart}`),
  ]);
  expect(config.components.a.storageClasses).toBeUndefined();
  expect(Object.keys(config.components.b.storageClasses)).toEqual(['fast']);
});

test.each([
  ['its name', { ...CHARTS.other, chart: 'gcp-pd-csi-driver' }, 'pd.csi.gcp.io', {}],
  [
    'its values',
    withValues(CHARTS.other, { csiDriver: { name: 'org.example.iscsi' } }),
    'org.example.iscsi',
    {},
  ],
  ['a flag', CHARTS.other, 'san.example.com', { provisioner: ['san.example.com=one'] }],
])('another chart gets a class by %s', async (_, source, provisioner, options) => {
  const { config } = await adopt([application('one', source), storageClass('fast', provisioner)], options);
  expect(config.components.one).toMatchObject({ provisioner, storageClasses: { fast: {} } });
});

test.each([
  ['ebs.csi.aws.com', {}, 'fast', 'No adopted Application is known to run ebs.csi.aws.com'],
  [NFS, {}, 'x-fast', 'x-'],
  [NFS, { parameters: { ...EXPORT, mountPermissions: 511 } }, 'fast', 'mountPermissions is not a string'],
  [NFS, { reclaimPolicy: 'Recycle', parameters: EXPORT }, 'fast', 'Recycle'],
])('a class of %s with %j named %s is left behind', async (provisioner, fields, name, reason) => {
  const others = [nfs, application('lb', { ...CHARTS.other, chart: 'aws-load-balancer-controller' })];
  const { said, text } = await adopt([...others, storageClass(name, provisioner, fields)]);
  expect(said('not-adopted', `StorageClass/${name}`)).toContain(reason);
  expect(text).not.toContain('storageClasses');
});

test.each([
  ['the values name it', withValues(CHARTS.nfs, { storageClass: { create: true, name: 'fast' } }), {}],
  [
    'it is tracked',
    CHARTS.nfs,
    { annotations: { 'argocd.argoproj.io/tracking-id': 'nfs:storage.k8s.io/StorageClass:kube-system/fast' } },
  ],
  ['it is tracked by label', CHARTS.nfs, { uid: '1', labels: { 'app.kubernetes.io/instance': 'nfs' } }],
  ['Helm installed it', CHARTS.nfs, { annotations: { 'meta.helm.sh/release-name': 'old' } }],
  ['a controller keeps it', CHARTS.nfs, { labels: { 'addonmanager.kubernetes.io/mode': 'EnsureExists' } }],
])('a class stays with what makes it when %s', async (_, source, metadata) => {
  const { said, config } = await adopt([
    application('nfs', source),
    storageClass('fast', NFS, { parameters: EXPORT }, metadata),
  ]);
  expect(said('left-in-place', 'StorageClass/fast')).toMatch(/^info: StorageClass fast is (made|kept) by/);
  expect(config.components.nfs.storageClasses).toBeUndefined();
});

test("a class among a wrapper's templates stays there", async () => {
  const files = {
    'old/wrapper/Chart.yaml': 'name: wrapper\n',
    'old/wrapper/templates/class.yaml': documents(storageClass('fast', NFS, { parameters: EXPORT })),
  };
  expect((await adopt([nfs], { files })).said('left-in-place', 'StorageClass/fast')).toContain(
    'template of a chart',
  );
});

test("the distribution's class stays, and may have stopped being the default", async () => {
  const ours = storageClass('fast', NFS, { parameters: EXPORT }, { annotations: { [DEFAULT]: 'true' } });
  const { said, workspace } = await adopt([nfs, ours, storageClass('local-path', 'rancher.io/local-path')], {
    distribution: 'k3s',
  });
  expect(said('left-in-place', 'StorageClass/local-path')).toContain('distribution');
  expect((await workspace.synth()).findings).toEqual([]);
});

describe('a VolumeSnapshotClass', () => {
  const snapshotClass = (metadata = {}) => ({
    apiVersion: 'snapshot.storage.k8s.io/v1',
    kind: 'VolumeSnapshotClass',
    metadata: { name: 'snap', ...metadata },
    driver: NFS,
    deletionPolicy: 'Delete',
  });

  test('brings no controller that the input lacks', async () => {
    const { generated, workspace } = await adopt([nfs, snapshotClass()]);
    expect(await generated('classes/volumesnapshotclass-snap')).toMatchObject(snapshotClass());
    expect(Object.keys(workspace.tree()).join()).not.toContain('snapshot-controller');
  });

  test('is left behind rather than gain a deletion policy', async () => {
    const { said, text } = await adopt([nfs, { ...snapshotClass(), deletionPolicy: undefined }]);
    expect(said('not-adopted', 'VolumeSnapshotClass/snap')).toContain('deletionPolicy');
    expect(text).toContain('nfs');
  });

  test('is left behind rather than lose a label', async () => {
    const { said } = await adopt([nfs, snapshotClass({ labels: { backup: 'true' } })]);
    expect(said('not-adopted', 'VolumeSnapshotClass/snap')).toContain('labels.backup is lost');
  });
});
