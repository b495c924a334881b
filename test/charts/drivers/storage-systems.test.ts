import { load } from 'js-yaml';
import { brief } from '../../support/components';
import { PROJECT, Workspace } from '../../support/workspace';

const project = new Workspace({}, PROJECT);
const of = (cluster, name) => load(project.read(`clusters/${cluster}.yaml`)).components[name];
const [LONGHORN, SMB, NAS, LOCAL] = ['longhorn', 'smb', 'truenas', 'scratch'].map((name) => of('lab', name));
const [EBS, ROOK, CEPH] = [of('aws', 'ebs'), of('metal', 'rook-ceph'), of('metal', 'ceph')];
const withClass = (component, fast) => ({ ...component, storageClasses: { fast } });
const synthesized = (components, more = {}) => Workspace.withCluster({ ...more, components }).mustSynth();
const specOf = (workspace, name) => workspace.object(`test/apps/application-${name}`).spec;
const valuesOf = (workspace, name) => specOf(workspace, name).source.helm.valuesObject;
const [ONE, FAST] = ['error invalid-value Application/one', 'error invalid-value StorageClass/fast'];

test.each([
  ['Longhorn in another namespace', { ...LONGHORN, namespace: 'storage' }, [ONE]],
  [
    'a Longhorn with a regression',
    { ...LONGHORN, version: '1.11.0' },
    ['warning driver-pitfall Application/one'],
  ],
  [
    "a class with Longhorn's own name",
    { ...LONGHORN, storageClasses: { longhorn: {} } },
    ['error builtin-class-conflict StorageClass/longhorn'],
  ],
  [
    'the same where that class is off',
    { ...LONGHORN, version: '1.12.1', storageClasses: { longhorn: {} } },
    [],
  ],
  [
    "Longhorn's hidden default beside another",
    { ...LONGHORN, values: { persistence: { defaultClass: true } } },
    ['error multiple-default-classes Application/one'],
  ],
  [
    'strict-local with three replicas',
    withClass(LONGHORN, { dataLocality: 'strict-local' }),
    ['error class-parameter StorageClass/fast'],
  ],
  ['throughput on gp2', withClass(EBS, { volumeType: 'gp2', throughput: 250 }), [FAST]],
  ['io2 without iops', withClass(EBS, { volumeType: 'io2' }), [FAST]],
  ['io2 with iops', withClass(EBS, { volumeType: 'io2', iops: 3000 }), []],
  [
    'SMB without credentials',
    withClass({ ...SMB, credentialsSecret: undefined }, {}),
    expect.arrayContaining([FAST]),
  ],
  ['SMB as a guest', withClass({ ...SMB, credentialsSecret: undefined }, { mountOptions: ['guest'] }), []],
  ['democratic-csi on latest', { ...NAS, imageTag: 'latest' }, [ONE]],
  [
    'democratic-csi with a configuration in its values',
    { ...NAS, values: { driver: { config: { zfs: { a: 1 } } } } },
    [ONE],
  ],
  [
    'a path pattern that local-path refuses',
    withClass(LOCAL, { pathPattern: '{{ .PVName }}' }),
    ['error class-parameter StorageClass/fast'],
  ],
  [
    'the same before it did',
    withClass({ ...LOCAL, version: '0.0.32' }, { pathPattern: '{{ .PVName }}' }),
    [],
  ],
  ['a Ceph class with a misspelt pool', withClass(CEPH, { pool: 'fsat' }), [FAST]],
  ['one with a pool and a file system', withClass(CEPH, { pool: 'fast', filesystem: 'shared' }), [FAST]],
  ['Ceph without a disk', { ...CEPH, deviceFilter: undefined }, ['warning invalid-value Application/one']],
  [
    'a Ceph that this Rook does not run',
    { ...CEPH, cephVersion: 'v18.2.7' },
    ['error driver-pitfall Application/one'],
  ],
])('%s', async (_, one, expected) => {
  const components = { one, ...(one.type === CEPH.type && { rook: ROOK }) };
  expect(brief((await Workspace.withCluster({ components }).synth()).findings)).toEqual(expected);
});

test('local-path does not take the name of the one that k3s runs', async () => {
  const findings = async (one) =>
    brief((await Workspace.withCluster({ distribution: 'k3s', components: { one } }).synth()).findings);
  expect([await findings(LOCAL), await findings({ ...LOCAL, provisioner: 'example.com/local' })]).toEqual([
    [ONE],
    [],
  ]);
});

test('from Rook 1.20 on, the drivers come between the operator and the cluster, and take the kubelet directory', async () => {
  const at = (version) =>
    synthesized(
      { rook: { ...ROOK, version, namespace: 'rook' }, ceph: { ...CEPH, version } },
      { distribution: 'k0s' },
    );
  const [old, fresh] = [await at('v1.19.10'), await at('v1.20.6')];
  const waveOf = (name) =>
    fresh.object(`test/apps/application-${name}`).metadata.annotations['argocd.argoproj.io/sync-wave'];
  expect([valuesOf(old, 'rook'), valuesOf(fresh, 'rook')]).toEqual([
    { csi: { kubeletDirPath: '/var/lib/k0s/kubelet' } },
    undefined,
  ]);
  expect(['rook', 'ceph-csi-drivers', 'ceph'].map(waveOf)).toEqual(['0', '1', '2']);
  expect(valuesOf(fresh, 'ceph-csi-drivers')).toMatchObject({
    drivers: { rbd: { name: fresh.object('test/classes/storageclass-ceph-block').provisioner } },
    operatorConfig: { driverSpecDefaults: { nodePlugin: { kubeletDirPath: '/var/lib/k0s/kubelet' } } },
  });
  expect(specOf(fresh, 'rook').syncPolicy.syncOptions).toContain('ServerSideApply=true');
  expect(fresh.tree('dist/test/classes')).toEqual(old.tree('dist/test/classes'));
});

test('Ceph gets a snapshot class for each kind of volume, and no disk that was not chosen', async () => {
  const workspace = await synthesized({ rook: ROOK, ceph: { ...CEPH, snapshots: true } });
  expect(workspace.object('test/classes/volumesnapshotclass-ceph-cephfs')).toMatchObject({
    driver: 'rook-ceph.cephfs.csi.ceph.com',
    parameters: {
      clusterID: 'rook-ceph',
      'csi.storage.k8s.io/snapshotter-secret-name': 'rook-csi-cephfs-provisioner',
    },
  });
  expect(valuesOf(workspace, 'ceph')).toMatchObject({
    cephObjectStores: [],
    cephClusterSpec: { storage: { useAllDevices: false } },
  });
});

test('a Longhorn snapshot is a backup only where there is a target', async () => {
  const typeOf = async (backup) =>
    (await synthesized({ one: { ...LONGHORN, backup, snapshots: true } })).object(
      'test/classes/volumesnapshotclass-one',
    ).parameters.type;
  expect([await typeOf(LONGHORN.backup), await typeOf(undefined)]).toEqual(['bak', 'snap']);
});
