import { PROJECT, Workspace } from '../support/workspace';

const workspace = Workspace.withExamples();
const object = (name) => workspace.object(name);
const rbac = ['ClusterRole', 'ClusterRoleBinding'].map((kind) => ({
  group: 'rbac.authorization.k8s.io',
  kind,
}));
const csiDriver = { group: 'storage.k8s.io', kind: 'CSIDriver' };
const size = (memory) => ({ requests: { cpu: '10m', memory }, limits: { memory } });
const fields = ({ apiVersion, kind, metadata, ...rest }) => rest;
const defaultSync = {
  automated: { prune: true, selfHeal: true },
  retry: { limit: 5, backoff: { duration: '20s', factor: 2, maxDuration: '2m' }, refresh: true },
};

let result;
beforeAll(async () => (result = await workspace.synth()));

test('the examples have no finding but the three that synology waives, and give the committed dist/', () => {
  expect(result.findings).toEqual([]);
  expect(result.waived.map(({ rule, target }) => `${rule} ${target}`).sort()).toEqual([
    'delete-only-archives StorageClass/nfs-synology-delete',
    'expansion-unsupported StorageClass/nfs-synology-delete',
    'expansion-unsupported StorageClass/nfs-synology-retain',
  ]);
  expect(workspace.tree()).toEqual(new Workspace({}, PROJECT).tree());
});

test('homelab', () => {
  const { spec } = object('homelab/apps/application-csi-driver-nfs');
  expect(spec.destination).toEqual({ name: 'in-cluster', namespace: 'nfs-csi' });
  expect(spec.syncPolicy).toEqual(defaultSync);
  const [medium, small] = [size('128Mi'), size('64Mi')];
  expect(spec.source).toEqual({
    repoURL: 'https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts',
    chart: 'csi-driver-nfs',
    targetRevision: '4.13.1',
    helm: {
      releaseName: 'csi-driver-nfs',
      valuesObject: {
        storageClass: { create: false },
        controller: {
          replicas: 2,
          affinity: {
            nodeAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution: {
                nodeSelectorTerms: [
                  {
                    matchExpressions: [
                      { key: 'node-role.kubernetes.io/control-plane', operator: 'DoesNotExist' },
                    ],
                  },
                ],
              },
            },
            podAntiAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution: [
                {
                  labelSelector: { matchLabels: { app: 'csi-nfs-controller' } },
                  topologyKey: 'kubernetes.io/hostname',
                },
              ],
            },
          },
          resources: {
            csiProvisioner: medium,
            csiResizer: medium,
            csiSnapshotter: medium,
            nfs: medium,
            livenessProbe: small,
          },
        },
        node: { resources: { nfs: medium, livenessProbe: small, nodeDriverRegistrar: small } },
      },
    },
  });
  expect(fields(object('homelab/classes/storageclass-nfs-truenas'))).toEqual({
    provisioner: 'nfs.csi.k8s.io',
    reclaimPolicy: 'Retain',
    volumeBindingMode: 'Immediate',
    allowVolumeExpansion: true,
    mountOptions: ['nfsvers=4', 'soft', 'timeo=30', 'retrans=3', 'actimeo=5'],
    parameters: { server: '192.168.1.127', share: '/srv/nfs' },
  });
  expect(object('homelab/namespaces/namespace-nfs-csi').metadata.labels).toEqual({
    tier: 'cluster',
    'pod-security.kubernetes.io/enforce': 'privileged',
  });
  const namespaces = object('homelab/apps/application-storage-namespaces').spec;
  expect(namespaces.ignoreDifferences).toEqual([
    {
      kind: 'Namespace',
      name: 'nfs-csi',
      jsonPointers: ['/metadata/labels/goldilocks.fairwinds.com~1vpa-update-mode'],
    },
  ]);
  expect(namespaces.syncPolicy.syncOptions).toContain('RespectIgnoreDifferences=true');
});

test('hetzner', () => {
  expect(object('hetzner/apps/application-hcloud-csi').spec.source).toEqual({
    repoURL: 'https://charts.hetzner.cloud',
    chart: 'hcloud-csi',
    targetRevision: '2.21.2',
    helm: {
      releaseName: 'hcloud-csi',
      valuesObject: {
        storageClasses: [],
        controller: { hcloudToken: { existingSecret: { name: 'hcloud', key: 'HCLOUD_TOKEN' } } },
        node: { kubeletDir: '/var/lib/data/k0s/kubelet' },
      },
    },
  });
  expect(fields(object('hetzner/classes/storageclass-hcloud-volumes'))).toEqual({
    provisioner: 'csi.hetzner.cloud',
    reclaimPolicy: 'Retain',
    volumeBindingMode: 'WaitForFirstConsumer',
    allowVolumeExpansion: true,
    parameters: { 'csi.storage.k8s.io/fstype': 'ext4' },
  });
});

test('synology', () => {
  const provisioner = 'cluster.local/nfs-subdir-external-provisioner';
  expect(object('synology/apps/application-nfs-provisioner').spec.source).toEqual({
    repoURL: 'https://kubernetes-sigs.github.io/nfs-subdir-external-provisioner/',
    chart: 'nfs-subdir-external-provisioner',
    targetRevision: '4.0.18',
    helm: {
      releaseName: 'nfs-provisioner',
      valuesObject: {
        nfs: { server: '192.168.226.6', path: '/volume2/k8s' },
        storageClass: { create: false, provisionerName: provisioner },
      },
    },
  });
  const expanding = { provisioner, volumeBindingMode: 'Immediate', allowVolumeExpansion: true };
  expect(fields(object('synology/classes/storageclass-nfs-synology-delete'))).toEqual({
    ...expanding,
    reclaimPolicy: 'Delete',
  });
  expect(fields(object('synology/classes/storageclass-nfs-synology-retain'))).toEqual({
    ...expanding,
    reclaimPolicy: 'Retain',
  });
  expect(fields(object('synology/classes/storageclass-nfs-static-retain'))).toEqual({
    provisioner: 'kubernetes.io/no-provisioner',
    reclaimPolicy: 'Retain',
    volumeBindingMode: 'Immediate',
    allowVolumeExpansion: false,
  });
  expect(object('synology/apps/appproject-nfs-provisioner').spec.clusterResourceWhitelist).toEqual(rbac);
  expect(object('synology/namespaces/namespace-nfs-provisioner').metadata.labels).toBeUndefined();
});

test('eks', () => {
  const repo = 'https://kubernetes-sigs.github.io/aws-efs-csi-driver/';
  const project = object('eks/apps/appproject-efs-csi-driver');
  expect(project.metadata.annotations['devops-stack.io/argocd_namespace']).toBe('argocd');
  expect(project.spec).toEqual({
    description: 'EFS CSI driver',
    sourceRepos: [repo],
    destinations: [{ name: 'in-cluster', namespace: 'kube-system' }],
    clusterResourceWhitelist: [...rbac, csiDriver],
    orphanedResources: { warn: true },
  });
  const { spec } = object('eks/apps/application-efs-csi-driver');
  expect(spec.project).toBe('efs-csi-driver');
  expect(spec.syncPolicy).toEqual({ ...defaultSync, syncOptions: ['CreateNamespace=true'] });
  expect(spec.source.helm.valuesObject).toEqual({
    useHelmHooksForCSIDriver: false,
    controller: {
      serviceAccount: {
        annotations: { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::111122223333:role/efs-csi-driver-eks' },
      },
    },
  });
  expect(fields(object('eks/classes/storageclass-efs'))).toEqual({
    provisioner: 'efs.csi.aws.com',
    reclaimPolicy: 'Retain',
    volumeBindingMode: 'Immediate',
    allowVolumeExpansion: false,
    parameters: { provisioningMode: 'efs-ap', fileSystemId: 'fs-0123456789abcdef0', directoryPerms: '700' },
  });
});

test('yandex', () => {
  expect(Object.keys(workspace.tree('dist/yandex'))).toEqual([
    'apps/application-storage-classes.yaml',
    'apps/appproject-storage-classes.yaml',
    'classes/storageclass-network-ssd-retain.yaml',
    'root/application-storage-root.yaml',
    'root/appproject-storage-root.yaml',
  ]);
  expect(fields(object('yandex/classes/storageclass-network-ssd-retain'))).toEqual({
    provisioner: 'disk-csi-driver.mks.ycloud.io',
    reclaimPolicy: 'Retain',
    volumeBindingMode: 'WaitForFirstConsumer',
    allowVolumeExpansion: true,
    parameters: { type: 'network-ssd', 'csi.storage.k8s.io/fstype': 'ext4' },
  });
});
