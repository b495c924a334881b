import { workload } from '../../support/charts';
import { NFS } from '../../support/components';
import { application, CHARTS, storageClass } from '../../support/manifests';
import { classEdit } from './changes';
import {
  component,
  componentClass,
  csiDriver,
  object,
  release,
  rendered,
  snapshotClass,
  STATIC,
  written,
} from './given';

const FAST = 'error StorageClass/fast';
const SNAP = 'error VolumeSnapshotClass/snap';
const [NFS_CSI, EFS_CSI, SMB_CSI] = ['nfs.csi.k8s.io', 'efs.csi.aws.com', 'smb.csi.k8s.io'];
const fast = (provisioner, fields) => storageClass('fast', provisioner, fields);
const nfs = (parameters, fields) =>
  fast(NFS_CSI, { parameters: { server: 'nas', share: '/a', ...parameters }, ...fields });
const subdir = (fields) => fast('cluster.local/nfs-subdir-external-provisioner', fields);
const efs = fast(EFS_CSI, {
  parameters: { provisioningMode: 'efs-ap', fileSystemId: 'fs-0123456789abcdef0' },
});
const beta = { annotations: { 'storageclass.beta.kubernetes.io/is-default-class': 'true' } };
const asDefault = (cluster) => componentClass(NFS, { default: true }, cluster);
const controller = (name) => application(name, { ...CHARTS.other, chart: 'snapshot-controller' });
const SNAPSHOTTING = { facts: { apiVersions: ['snapshot.storage.k8s.io/v1'] } };
const smbBeside = (...objects) => ({ ...written(fast(SMB_CSI)), ...rendered(...objects) });
const role = (resource, verb) =>
  object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'a', {
    rules: [{ resources: [resource], verbs: [verb] }],
  });

export const TABLES = {
  'builtin-class-conflict': [
    [
      "the distribution's class",
      component({ ...STATIC, storageClasses: { 'local-path': {} } }, { distribution: 'k3s' }),
      'error StorageClass/local-path',
    ],
    ['the same elsewhere', component({ ...STATIC, storageClasses: { 'local-path': {} } })],
    [
      'the same from a chart',
      { ...rendered(storageClass('local-path', 'a')), facts: { distribution: 'k3s' } },
      'error StorageClass/local-path',
    ],
  ],

  'multiple-default-classes': [
    ['one', asDefault()],
    ['two', component({ ...NFS, storageClasses: { a: beta, fast: { default: true } } }), FAST],
    ['beside k3s', asDefault({ distribution: 'k3s' }), FAST],
    ['beside yandex', asDefault({ distribution: 'yandex' }), FAST],
    ['on k3s without its class', asDefault({ distribution: 'k3s', builtinClasses: [] })],
    [
      'on k3s with its class demoted',
      asDefault({ distribution: 'k3s', builtinClasses: [{ name: 'local-path', default: false }] }),
    ],
    ['on a recent eks', asDefault({ distribution: 'eks', kubernetes: '1.30' })],
    [
      "beside a chart's",
      { ...written(storageClass('a', 'a', {}, beta)), ...rendered(storageClass('fast', 'a', {}, beta)) },
      FAST,
      /a, fast \(from the chart storage-box\)/,
    ],
  ],

  'class-parameter': [
    ['known parameters', written(nfs())],
    ['a misspelt one', written(nfs({ subdri: 'a' })), FAST],
    ["the same in a chart's class", rendered(nfs({ subdri: 'a' })), FAST],
    ["a snapshot class's", written(snapshotClass(NFS_CSI, { parameters: { bogus: 'a' } })), SNAP],
    ["an unknown driver's", written(fast('csi.example.com', { parameters: { subdri: 'a' } }))],
  ],

  'unsafe-path': [
    ['a path that leaves the share', written(nfs({ subDir: '../${pv.metadata.name}' })), FAST],
    ['a path for each volume', written(nfs({ subDir: '${pv.metadata.name}' }))],
  ],

  'delete-only-archives': [
    ["the server's default policy", written(subdir()), 'warning StorageClass/fast'],
    ['Retain', written(subdir({ reclaimPolicy: 'Retain' }))],
    ['archiving that is meant', written(subdir({ parameters: { archiveOnDelete: 'true' } }))],
  ],

  'delete-keeps-data': [
    ['nothing said of the files', written(release(CHARTS.efs), efs), 'info StorageClass/fast'],
    [
      'files that are meant to stay',
      written(release(CHARTS.efs, { controller: { deleteAccessPointRootDir: false } }), efs),
    ],
  ],

  'expansion-unsupported': [
    ['a driver that cannot', written(subdir({ allowVolumeExpansion: true })), 'warning StorageClass/fast'],
    [
      "a chart's class",
      rendered(subdir({ allowVolumeExpansion: true })),
      'warning StorageClass/fast',
      /in the values/,
    ],
    ['a class that does not ask', written(subdir())],
    ['a driver that can', written(nfs({}, { allowVolumeExpansion: true }))],
  ],

  'snapshots-unsupported': [
    ['a driver that cannot', written(snapshotClass(EFS_CSI)), SNAP],
    [
      "a component's class",
      { ...written(snapshotClass(EFS_CSI)), origin: { component: { name: 'efs' } } },
      'error Application/efs',
    ],
    ['a driver that can', written(snapshotClass(NFS_CSI))],
  ],

  'no-snapshot-controller': [
    ['none', written(snapshotClass(NFS_CSI)), SNAP],
    ['a release', written(snapshotClass(NFS_CSI), controller('a'))],
    ["the cluster's own", { ...written(snapshotClass(NFS_CSI)), ...SNAPSHOTTING }],
    ['one that may lie elsewhere', { ...written(snapshotClass(NFS_CSI)), isComplete: false }],
  ],

  'multiple-snapshot-controllers': [
    ['one', written(controller('a'))],
    ['two', written(controller('a'), controller('b')), 'error Application/b'],
    ["one beside the cluster's own", { ...written(controller('a')), ...SNAPSHOTTING }, 'error Application/a'],
  ],

  'missing-provisioner': [
    ['nothing', smbBeside(), FAST],
    ['nothing in part of a cluster', { ...smbBeside(), isComplete: false }, 'warning StorageClass/fast'],
    ['a near miss', smbBeside(csiDriver('smb.csi.k8s.oi')), FAST, /Did you mean smb.csi.k8s.oi/],
    ['a snapshot class', written(snapshotClass(SMB_CSI)), SNAP],
    ['a CSIDriver', smbBeside(csiDriver(SMB_CSI))],
    ['a known release', written(release(CHARTS.nfs), nfs())],
    [
      'a variable',
      smbBeside(workload('Deployment', 'a', { containers: [{ env: [{ name: 'A', value: SMB_CSI }] }] })),
    ],
    [
      'a configuration file',
      smbBeside(object('v1', 'ConfigMap', 'a', { data: { a: `name: "${SMB_CSI}"` } })),
    ],
    ['one built into Kubernetes', written(fast('kubernetes.io/no-provisioner'))],
    ['an operator', smbBeside(role('csidrivers', '*')), 'skipped StorageClass/fast'],
    ['a chart that only reads drivers', smbBeside(role('csidrivers', 'get')), FAST],
    [
      'a chart that is not rendered',
      { ...smbBeside(), render: { state: 'skipped' } },
      'skipped StorageClass/fast',
    ],
  ],

  'default-class-changed': [
    ['a class that becomes the default', classEdit(NFS, { default: true }), 'warning StorageClass/fast'],
    ['one that stays the default', classEdit(NFS, { default: true, labels: { a: 'b' } }, { default: true })],
  ],

  'mount-options-changed': [
    ['other options', classEdit(NFS, { mountOptions: ['soft'] }), 'warning StorageClass/fast'],
    [
      'the same options',
      classEdit(NFS, { mountOptions: ['soft'], labels: { a: 'b' } }, { mountOptions: ['soft'] }),
    ],
  ],
};
