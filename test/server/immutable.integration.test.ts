import { withValue } from '../../core/data';
import { immutableChanges } from '../../core/kubernetes/immutable';
import { podTemplate } from '../../core/kubernetes/workload';
import { violations } from '../../core/kubernetes/pod-security';
import { API_SERVER_NEEDS, ApiServer, until } from '../support/api-server';
import { workload } from '../support/charts';
import { minimalCrd } from '../support/crds';
import { describeWith } from '../support/tools';

const object = (apiVersion, kind, more) => ({ apiVersion, kind, ...more });
const labelled = (kind, spec = {}) =>
  withValue(workload(kind, 'a', {}, spec), 'spec.template.metadata.labels.b', 'b');
const WORKLOAD = {
  'spec.selector.matchLabels.b': 'b',
  'spec.template.spec.hostNetwork': true,
  'spec.minReadySeconds': 5,
};
const claimSpec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '2Gi' } } };
const claimFrom = (source) => object('v1', 'PersistentVolumeClaim', { spec: { ...claimSpec, ...source } });
const snapshot = { apiGroup: 'snapshot.storage.k8s.io', kind: 'VolumeSnapshot', name: 'a' };
const populator = { apiGroup: 'example.com', kind: 'Restore', name: 'a' };
const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };
const BINDING = {
  'roleRef.name': 'edit',
  subjects: [{ kind: 'Group', name: 'a', apiGroup: roleRef.apiGroup }],
};
const topology = [{ matchLabelExpressions: [{ key: 'zone', values: ['a'] }] }];
const nodeAffinity = (zone) => ({
  required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'zone', operator: 'In', values: [zone] }] }] },
});
const volume = (more) =>
  object('v1', 'PersistentVolume', {
    spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, ...more },
  });
const storageClass = object('storage.k8s.io/v1', 'StorageClass', { provisioner: 'a' });
const csiDriver = object('storage.k8s.io/v1', 'CSIDriver', { spec: {} });

/** An object, and changes to try on it one at a time. Some only spell out a default. */
const CASES = [
  [
    storageClass,
    {
      provisioner: 'b',
      parameters: { a: 'b' },
      reclaimPolicy: 'Retain',
      volumeBindingMode: 'WaitForFirstConsumer',
    },
  ],
  [
    storageClass,
    {
      parameters: {},
      reclaimPolicy: 'Delete',
      volumeBindingMode: 'Immediate',
      mountOptions: ['soft'],
      allowVolumeExpansion: true,
      allowedTopologies: topology,
    },
  ],
  [
    { ...storageClass, reclaimPolicy: 'Retain', parameters: { a: 'b' } },
    { reclaimPolicy: undefined, parameters: undefined },
  ],
  [
    csiDriver,
    {
      'spec.attachRequired': false,
      'spec.volumeLifecycleModes': ['Ephemeral'],
      'spec.podInfoOnMount': true,
      'spec.fsGroupPolicy': 'File',
    },
  ],
  [
    csiDriver,
    {
      'spec.attachRequired': true,
      'spec.volumeLifecycleModes': ['Persistent'],
      'spec.storageCapacity': true,
      'spec.requiresRepublish': true,
      'spec.seLinuxMount': true,
    },
  ],
  ...['Deployment', 'DaemonSet', 'ReplicaSet'].map((kind) => [labelled(kind), WORKLOAD]),
  [
    labelled('StatefulSet', {
      serviceName: 'a',
      volumeClaimTemplates: [{ metadata: { name: 'a' }, spec: claimSpec }],
    }),
    {
      ...WORKLOAD,
      'spec.serviceName': 'b',
      'spec.podManagementPolicy': 'Parallel',
      'spec.revisionHistoryLimit': 3,
      'spec.volumeClaimTemplates.0.spec.resources.requests.storage': '3Gi',
      'spec.volumeClaimTemplates.0.spec.volumeMode': 'Filesystem',
      'spec.volumeClaimTemplates.0.spec.resources.requests': { storage: '2048Mi' },
      'spec.volumeClaimTemplates.0.spec.storageClassName': '',
      'spec.volumeClaimTemplates.0.kind': 'PersistentVolumeClaim',
      'spec.volumeClaimTemplates.0.status': { phase: 'Pending' },
      'spec.volumeClaimTemplates.0.metadata.labels': {},
    },
  ],
  [
    object('batch/v1', 'Job', {
      spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } } },
    }),
    {
      'spec.template.spec.containers.0.image': 'b',
      'spec.parallelism': 2,
      'spec.template.spec.dnsPolicy': 'ClusterFirst',
      'spec.template.spec.hostNetwork': false,
    },
  ],
  ...['RoleBinding', 'ClusterRoleBinding'].map((kind) => [
    object('rbac.authorization.k8s.io/v1', kind, { roleRef }),
    BINDING,
  ]),
  [
    object('v1', 'Service', { spec: { ports: [{ port: 1 }] } }),
    { 'spec.clusterIP': 'None', 'spec.ports.0.port': 2 },
  ],
  [
    object('v1', 'Service', { spec: { ports: [{ port: 1 }], clusterIP: 'None' } }),
    { 'spec.clusterIP': undefined },
  ],
  [
    object('v1', 'PersistentVolumeClaim', { spec: { ...claimSpec, storageClassName: 'a' } }),
    {
      'spec.storageClassName': 'b',
      'spec.volumeName': 'a',
      'spec.accessModes': ['ReadWriteMany'],
      'spec.resources.requests.storage': '1Gi',
      'spec.resources.limits': { storage: '9Gi' },
      'spec.volumeMode': 'Block',
      'spec.selector': { matchLabels: { a: 'b' } },
    },
  ],
  [claimFrom({ storageClassName: '' }), { 'spec.storageClassName': undefined }],
  [claimFrom({ storageClassName: '' }), { 'spec.storageClassName': 'a' }],
  [claimFrom({}), { 'spec.storageClassName': 'a' }],
  [claimFrom({}), { 'spec.dataSource': snapshot, 'spec.dataSourceRef': snapshot }],
  [
    claimFrom({ dataSource: snapshot }),
    { 'spec.dataSource.name': 'b', 'spec.dataSource': undefined, 'spec.dataSourceRef': snapshot },
  ],
  [
    claimFrom({ dataSourceRef: populator }),
    { 'spec.dataSourceRef.name': 'b', 'spec.dataSourceRef': undefined },
  ],
  [
    claimFrom({ dataSource: snapshot, dataSourceRef: snapshot }),
    { spec: claimSpec, 'spec.dataSource': undefined },
  ],
  [
    volume({ nfs: { server: 'a', path: '/a' } }),
    {
      'spec.nfs.server': 'b',
      'spec.nfs.path': '/a/',
      'spec.nfs.readOnly': false,
      'spec.capacity.storage': '2Gi',
      'spec.mountOptions': ['soft'],
      'spec.nodeAffinity': nodeAffinity('a'),
      'spec.volumeMode': 'Block',
    },
  ],
  [
    volume({ csi: { driver: 'a', volumeHandle: 'a' }, nodeAffinity: nodeAffinity('a') }),
    {
      'spec.csi.volumeHandle': 'b',
      'spec.nodeAffinity': nodeAffinity('b'),
      'spec.persistentVolumeReclaimPolicy': 'Delete',
    },
  ],
  [volume({ hostPath: { path: '/a' } }), { 'spec.hostPath.type': '', 'spec.hostPath.path': '/a/' }],
  [object('v1', 'Secret', { data: { a: 'YQ==' } }), { type: 'example.com/a', 'data.a': 'Yg==' }],
  ...['Secret', 'ConfigMap'].map((kind) => [
    object('v1', kind, { data: { a: 'YQ==' }, immutable: true }),
    { 'data.a': 'Yg==' },
  ]),
  [
    object('scheduling.k8s.io/v1', 'PriorityClass', { value: 1 }),
    { value: 2, preemptionPolicy: 'Never', description: 'a' },
  ],
];

describeWith(API_SERVER_NEEDS, 'what the API server refuses', () => {
  const server = new ApiServer();
  let version;
  beforeAll(async () => {
    await server.start({ argocd: false });
    version = (await server.send('GET', '/version')).body;
  });
  afterAll(() => server.stop());

  const agree = async (before, changes) => {
    const [ours, theirs] = [{}, {}];
    for (const [path, value] of Object.entries(changes)) {
      const after = withValue(before, path, value);
      const { ok, body } = await server.apply(after, { dryRun: true });
      if (!ok) expect(body.message).toMatch(/immutable|orbidden|cannot change|may not (be )?change/);
      theirs[path] = !ok;
      ours[path] = immutableChanges(before, after, `${version.major}.${version.minor}`).length > 0;
    }
    expect(ours).toEqual(theirs);
  };

  test.each(
    CASES.map(([base, changes], index) => ({
      before: { ...base, metadata: { name: `case-${index}` } },
      changes,
    })),
  )('diff calls immutable exactly that, for a $before.kind ($#)', async ({ before, changes }) => {
    await server.mustApply(before);
    await agree(before, changes);
  });

  test('the class of a claim that got the default can be named, but not changed or left out again', async () => {
    const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
    const usual = { ...storageClass, metadata: { name: 'usual', annotations } };
    const claim = (storageClassName) => ({
      ...claimFrom({ storageClassName }),
      metadata: { name: 'defaulted' },
    });
    const accepts = async (name) => (await server.apply(claim(name), { dryRun: true })).ok;
    await server.mustApply(usual);
    await until('the default is filled in', async () => {
      const { body } = await server.apply(claim(undefined), { dryRun: true });
      return body.spec?.storageClassName === 'usual';
    });
    await server.mustApply(claim(undefined));
    expect([await accepts('usual'), await accepts('other'), await accepts('')]).toEqual([true, false, false]);

    await server.mustApply(claim('usual'));
    await agree(claim('usual'), { 'spec.storageClassName': undefined });
    // This is the patch of a client-side apply.
    const removal = server.patch(claim('usual'), { spec: { storageClassName: null } });
    await expect(removal).rejects.toThrow(/immutable/);
    await server.remove(usual);
  });

  test('the same for a CRD', async () => {
    const crd = minimalCrd('example.com', 'v1', 'Pool', 'pools');
    await server.installCrd(crd);
    await agree(crd, { 'spec.scope': 'Cluster', 'spec.names.kind': 'Pond', 'spec.names.shortNames': ['p'] });
  });

  const context = {
    allowPrivilegeEscalation: false,
    runAsNonRoot: true,
    seccompProfile: { type: 'RuntimeDefault' },
    capabilities: { drop: ['ALL'] },
  };
  const tight = { containers: [{ name: 'a', image: 'a', securityContext: context }] };
  const PODS = [
    tight,
    ...Object.entries({
      hostNetwork: true,
      hostPID: true,
      volumes: [{ name: 'a', hostPath: { path: '/a' } }],
      'containers.0.ports': [{ containerPort: 1, hostPort: 1 }],
      'containers.0.securityContext': { privileged: true },
      'containers.0.securityContext.capabilities.add': ['SYS_ADMIN'],
      'containers.0.securityContext.capabilities': { add: ['CHOWN'], drop: ['ALL'] },
      'containers.0.securityContext.capabilities.drop': [],
      'containers.0.securityContext.seccompProfile.type': 'Unconfined',
      'containers.0.securityContext.seccompProfile': undefined,
      'containers.0.securityContext.runAsUser': 0,
      'containers.0.securityContext.allowPrivilegeEscalation': undefined,
    }).map(([path, value]) => withValue(tight, path, value)),
    { ...tight, volumes: [{ name: 'a', nfs: { server: 'a', path: '/a' } }] },
  ];

  test.each(['baseline', 'restricted'])('check finds exactly the pods that %s forbids', async (level) => {
    await server.mustApply({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: level, labels: { 'pod-security.kubernetes.io/enforce': level } },
    });
    await server.mustApply({
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: 'default', namespace: level },
    });
    for (const pod of PODS) {
      const { ok, body } = await server.apply(
        { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a', namespace: level }, spec: pod },
        { dryRun: true },
      );
      if (!ok) expect(body.message).toContain('violates PodSecurity');
      expect([pod, violations(podTemplate({ spec: pod }), level).length === 0]).toEqual([pod, ok]);
    }
  });
});
