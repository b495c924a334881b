import fc from 'fast-check';

/* Valid cluster files, as plain data: each synthesizes with no error finding. */

const oneOf = (...values) => fc.constantFrom(...values);
const flag = fc.boolean();

/** A map in which each key may be absent, but those of `required`. */
function some(fields, required = {}) {
  return fc.record(
    { ...required, ...fields },
    { requiredKeys: Object.keys(required) as never[], noNullPrototype: true },
  ) as fc.Arbitrary<Record<string, never>>;
}

const mapOf = (key, value, maxKeys = 2) => fc.dictionary(key, value, { maxKeys, noNullPrototype: true });
const subset = (...values) => fc.shuffledSubarray(values, { maxLength: Math.min(values.length, 3) });

/** Text that YAML would read as something else, were it not quoted. */
const AWKWARD = ['yes', 'no', 'null', '1.30', '0755', '1e3', '0x1F', 'plain'];
const anyText = oneOf(
  ...AWKWARD,
  '',
  ' padded ',
  'a: b',
  '# no comment',
  'two\nlines\n',
  'gap\n\n',
  'größe',
  '{{ x }}',
);
const labels = mapOf(oneOf('tier', 'example.com/team', 'x-rank', 'constructor'), oneOf(...AWKWARD, ''));
const annotations = mapOf(oneOf('note', 'example.com/docs', 'x-owner'), anyText);

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(anyText, flag, oneOf(0, -1, 3, 1.5, 1_000_000, null, 2n ** 60n)),
    fc.array(tie('value'), { maxLength: 2 }),
    mapOf(oneOf('a', 'b.c', 'on', '1', 'x-y'), tie('value')),
  ),
}));
const freeValues = mapOf(oneOf('extra', 'podLabels', 'x-list', 'tuning'), value);

const sync = some({
  automated: fc.oneof(flag, some({ prune: flag, selfHeal: flag, allowEmpty: flag })),
  retry: fc.oneof(
    flag,
    some({
      limit: oneOf(-1, 0, 5, 10),
      backoff: some({
        duration: oneOf('5s', '30'),
        factor: oneOf(1, 2, 3),
        maxDuration: oneOf('3m', '1h30m'),
      }),
      refresh: flag,
    }),
  ),
  options: subset('ServerSideApply=true', 'PruneLast=true', 'CreateNamespace=false', 'Validate=false'),
  cascade: flag,
  timeout: oneOf('15m'),
});

const project = fc.oneof(
  some({}, { existing: oneOf('default', 'platform') }),
  some({
    description: oneOf('Storage', 'a: b'),
    labels,
    annotations,
    orphanedResources: some({
      warn: flag,
      ignore: subset({ kind: 'Secret' }, { group: 'apps', name: 'old' }),
    }),
    sourceRepos: subset('*', 'https://mirror.example.com/charts'),
    destinations: subset(
      { namespace: 'monitoring' },
      { name: 'edge', namespace: '*' },
      { server: '*', namespace: 'a' },
    ),
    clusterResources: subset(
      { group: 'storage.k8s.io', kind: 'CSIDriver' },
      { group: '', kind: 'Namespace' },
      { kind: 'PersistentVolume' },
      { group: 'scheduling.k8s.io', kind: 'PriorityClass', name: 'high' },
    ),
  }),
);

const sourceFlags = { skipCrds: flag, skipTests: flag, skipSchemaValidation: flag, passCredentials: flag };

const chartProps = {
  namespace: oneOf('kube-system', 'storage', 'csi', 'foreign'),
  labels,
  annotations,
  sync,
  project,
  source: some({
    repo: oneOf('https://mirror.example.com/charts', 'oci://registry.example.com/charts'),
    ...sourceFlags,
  }),
  values: freeValues,
  ignoreDifferences: subset(
    { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] },
    { group: '', kind: 'Service', name: 'metrics', jqPathExpressions: ['.spec.ports'] },
    { kind: 'ConfigMap', managedFieldsManagers: ['operator'] },
  ),
};

const valuesWith = (...choices) =>
  fc.tuple(freeValues, oneOf({}, ...choices)).map(([a, b]) => ({ ...a, ...b }));

function classes(own = {}, required = {}) {
  const storageClass = some(
    {
      reclaimPolicy: oneOf('Retain', 'Delete'),
      volumeBindingMode: oneOf('Immediate', 'WaitForFirstConsumer'),
      allowVolumeExpansion: flag,
      mountOptions: subset('noatime', 'nfsvers=4.1', 'hard'),
      allowedTopologies: subset({
        matchLabelExpressions: [{ key: 'topology.kubernetes.io/zone', values: ['a', 'b'] }],
      }),
      labels,
      annotations: fc.oneof(
        annotations,
        oneOf({ 'argocd.argoproj.io/sync-options': 'Validate=false,Prune=confirm' }),
      ),
      recreate: flag,
      ...own,
    },
    required,
  );
  return mapOf(oneOf('fast', 'slow', 'a.b'), storageClass);
}

const snapshots = (more = {}) =>
  fc.oneof(flag, some({ deletionPolicy: oneOf('Retain', 'Delete'), default: flag, ...more }));
const server = oneOf('nas.example.com', '192.0.2.7');
const share = oneOf('/export', '/srv/k8s/');
const fileSystemId = oneOf('fs-0123456789abcdef0', 'fs-00000000');
const provisioner = oneOf('files.csi.example.com', 'example.com/disks');

const component = (type, required, optional) => some(optional, { type: oneOf(type), ...required });

const COMPONENTS = [
  component(
    'csi-driver-nfs',
    { version: oneOf('4.13.1', 'v4.9.0', 'v4.5.0'), server, share },
    {
      ...chartProps,
      controllerReplicas: oneOf(1, 2, 3),
      avoidControlPlane: flag,
      values: valuesWith(
        { driver: { name: 'nfs2.csi.k8s.io' } },
        { controller: { runOnControlPlane: true } },
      ),
      snapshots: snapshots(),
      storageClasses: classes({
        server,
        share,
        subDir: oneOf('${pv.metadata.name}', '${pvc.metadata.namespace}/${pvc.metadata.name}'),
        onDelete: oneOf('delete', 'retain', 'archive'),
        mountPermissions: oneOf('0770', '755'),
        parameters: oneOf({ 'csi.storage.k8s.io/fstype': 'nfs' }),
      }),
    },
  ),
  component(
    'nfs-subdir',
    { version: oneOf('4.0.18'), server, path: share },
    {
      ...chartProps,
      provisioner: oneOf('cluster.local/nas'),
      mountOptions: subset('hard', 'nfsvers=4.1'),
      values: valuesWith({ storageClass: { create: true } }, { fullnameOverride: 'nas' }),
      storageClasses: classes({
        onDelete: oneOf('delete', 'retain'),
        archiveOnDelete: flag,
        pathPattern: oneOf('${.PVC.namespace}-${.PVC.name}'),
      }),
    },
  ),
  component(
    'hetzner-csi',
    { version: oneOf('2.21.2') },
    {
      ...chartProps,
      tokenSecret: some({ name: oneOf('hcloud', 'cloud'), key: oneOf('token', 'HCLOUD_TOKEN') }),
      storageClasses: classes({
        fsType: oneOf('ext4', 'xfs'),
        fsFormatOptions: oneOf('-m 0'),
        volumeLabels: labels,
        encryptionSecret: oneOf({ name: 'luks', namespace: 'kube-system' }),
      }),
    },
  ),
  component(
    'aws-efs',
    { version: oneOf('4.4.1', '3.1.1'), fileSystemId },
    {
      ...chartProps,
      source: fc.oneof(
        chartProps.source,
        oneOf({
          repo: 'https://git.example.com/efs.git',
          path: 'charts/efs',
          valuesKey: 'aws-efs-csi-driver',
          chartVersion: '3.1.1',
        }),
      ),
      roleArn: oneOf('arn:aws:iam::111122223333:role/efs'),
      deleteAccessPointRootDir: flag,
      storageClasses: classes({
        fileSystemId,
        provisioningMode: oneOf('efs-ap', 's3files-ap'),
        directoryPerms: oneOf('700', '0755'),
        uid: oneOf(0, 1000),
        basePath: oneOf('/volumes'),
        ensureUniqueDirectory: flag,
      }),
    },
  ),
  component(
    'yandex-disk',
    {},
    {
      storageClasses: classes({
        diskType: oneOf('network-hdd', 'network-ssd'),
        blockSize: oneOf(4096, 8192),
        parameters: oneOf({ 'csi.storage.k8s.io/fstype': null }, { 'csi.storage.k8s.io/fstype': 'btrfs' }),
      }),
    },
  ),
  component('static', {}, { storageClasses: classes() }),
  component(
    'snapshot-controller',
    { version: oneOf('5.2.0', '4.0.2') },
    { ...chartProps, replicas: oneOf(1, 2) },
  ),
  component(
    'helm',
    {
      version: oneOf('1.2.3', 'v0.1.0-rc.1'),
      provisioner,
      source: fc
        .tuple(
          oneOf(
            { repo: 'https://charts.example.com', chart: 'csi-driver-files' },
            { repo: 'https://charts.example.com', chart: 'hcloud-csi' },
            { repo: 'oci://registry.example.com/charts/disks', path: '.' },
            { repo: 'git@git.example.com:platform/charts.git', path: 'charts/disks' },
          ),
          some(sourceFlags),
        )
        .map(([address, flags]) => ({ ...address, ...flags })),
    },
    {
      ...Object.fromEntries(Object.entries(chartProps).filter(([key]) => key !== 'source')),
      snapshots: snapshots({ parameters: annotations }),
      storageClasses: classes({ provisioner, parameters: annotations }),
    },
  ),
];

const entry = fc.record({
  config: fc.oneof(...COMPONENTS),
  hasReleaseName: flag,
  waitsFor: fc.subarray([0, 1, 2]),
});

const cluster = some({
  kubernetes: oneOf('1.30', '1.34.3'),
  distribution: oneOf('kubeadm', 'k3s', 'rke2', 'k0s', 'microk8s', 'talos', 'eks', 'yandex'),
  kubeletDir: oneOf('/var/lib/data/kubelet'),
  argocd: some({
    namespace: oneOf('argocd', 'gitops'),
    destination: oneOf(
      { name: 'in-cluster' },
      { server: 'https://kubernetes.default.svc' },
      { name: 'edge' },
      { server: 'https://edge.example.com:6443' },
    ),
    namePrefix: oneOf('', 'eu-'),
  }),
  namespaces: some({
    storage: some({ labels, annotations, ignoreLabels: subset('example.com/stamp', 'a') }),
    csi: oneOf({ labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } }),
    foreign: oneOf({ managed: false }),
  }),
});

/** Settles what no component can by itself: unique names, one default class, one snapshot controller, no cycle. */
function assemble([settings, entries, wantsDefault]) {
  const components = {};
  let hasController = ['rke2', 'yandex'].includes(settings.distribution);
  let needsDefault = wantsDefault && !['k3s', 'yandex'].includes(settings.distribution);
  entries.forEach(({ config, hasReleaseName, waitsFor }, index) => {
    const isController = config.type === 'snapshot-controller';
    if (isController && hasController) return;
    hasController ||= isController;
    const name = `c${index}`;
    const named = Object.entries<object>(config.storageClasses ?? {}).map(([key, storageClass]) => {
      const isDefault = needsDefault;
      needsDefault = false;
      return [`${name}-${key}`, { ...storageClass, ...(isDefault && { default: true }) }];
    });
    const dependsOn = waitsFor
      .map((other) => `c${other}`)
      .filter((other) => components[other]?.version && components[other].sync?.automated !== false);
    components[name] = {
      ...config,
      ...(config.version && hasReleaseName && { releaseName: `release-${index}` }),
      ...(config.version && dependsOn.length > 0 && { dependsOn }),
      ...(named.length > 0 && { storageClasses: Object.fromEntries(named) }),
    };
  });
  return { ...settings, components };
}

export const arbitraryCluster = fc
  .tuple(cluster, fc.array(entry, { minLength: 1, maxLength: 4 }), flag)
  .map(assemble);
