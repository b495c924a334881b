import { cluster, named, object, REPO, times, type Dimension, type Files } from './inputs';
import { toYaml } from '../../core/yaml-text';

const inNamespace = (
  namespace: string,
  apiVersion: string,
  kind: string,
  name: string,
  spec: object,
): object => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  spec,
});

/** A claim and its pod, with a backup of its own: by Velero for every other one, and by VolSync for the rest. */
function dataset(index: number, schedule: string): object[] {
  const name = `app${index}`;
  const labels = { app: name };
  const pod = {
    containers: [{ name: 'app', image: 'app:1', volumeMounts: [{ name: 'data', mountPath: '/data' }] }],
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
  };
  return [
    inNamespace(name, 'v1', 'PersistentVolumeClaim', 'data', {
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    }),
    inNamespace(name, 'apps/v1', 'Deployment', name, {
      strategy: { type: 'Recreate' },
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod },
    }),
    index % 2 === 0
      ? inNamespace('velero', 'velero.io/v1', 'Schedule', name, {
          schedule,
          template: { includedNamespaces: [name], defaultVolumesToFsBackup: true },
        })
      : inNamespace(name, 'volsync.backube/v1alpha1', 'ReplicationSource', name, {
          sourcePVC: 'data',
          trigger: { schedule },
          restic: { repository: 'restic', copyMethod: 'Direct', retain: { daily: 7 } },
        }),
  ];
}

function datasets(size: number, schedule = '0 3 * * *'): Files {
  const spec = {
    project: 'default',
    source: { repoURL: REPO, path: 'apps' },
    destination: { name: 'in-cluster', namespace: 'default' },
  };
  const documents = (index: number): string[] => dataset(index, schedule).map((item) => toYaml(item));
  return {
    'stowage.yaml': { roots: ['root.yaml'] },
    'root.yaml': object('Application', 'apps', { spec }, 'argoproj.io/v1alpha1'),
    ...Object.fromEntries(times(size, (index) => [`apps/app${index}.yaml`, documents(index).join('---\n')])),
  };
}

const classesWithBackup = (size: number): Files =>
  cluster({
    velero: {
      type: 'velero',
      version: '12.1.0',
      credentials: { secret: 'velero-credentials' },
      hasRepositoryPassword: true,
      locations: { default: { provider: 'aws', bucket: 'backups', url: 'https://s3.example.com' } },
    },
    nfs: {
      type: 'csi-driver-nfs',
      version: '4.13.1',
      server: 'nas.example.com',
      share: '/export',
      storageClasses: named(size, () => ({ backup: { schedule: '0 3 * * *', retain: 14 } })),
    },
  });

export const BACKUPS: Readonly<Record<string, Dimension>> = {
  'classes with a backup': { size: 100, command: 'synth', files: classesWithBackup },
  'datasets with a backup': { size: 100, command: 'check', files: datasets },
  'listed datasets with a backup': { size: 100, command: 'inventory', files: datasets },
  'changed backups': {
    size: 100,
    command: 'diff',
    files: datasets,
    edit: (size) => datasets(size, '0 4 * * *'),
  },
};
