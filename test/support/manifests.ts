import { mergeValues } from '../../core/data';
import { toYaml } from '../../core/yaml-text';

/* Manifests as people write them by hand. */

export const LOCAL = 'https://kubernetes.default.svc';

export const CHARTS = {
  nfs: {
    repoURL: 'https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts',
    chart: 'csi-driver-nfs',
    targetRevision: '4.13.1',
  },
  subdir: {
    repoURL: 'https://kubernetes-sigs.github.io/nfs-subdir-external-provisioner/',
    chart: 'nfs-subdir-external-provisioner',
    targetRevision: '4.0.18',
  },
  hetzner: { repoURL: 'https://charts.hetzner.cloud', chart: 'hcloud-csi', targetRevision: '2.21.2' },
  efs: {
    repoURL: 'https://kubernetes-sigs.github.io/aws-efs-csi-driver/',
    chart: 'aws-efs-csi-driver',
    targetRevision: '4.4.1',
  },
  other: { repoURL: 'https://charts.example.com', chart: 'storage-box', targetRevision: '1.2.3' },
};

export function application(name, source, spec = {}, metadata = {}) {
  const destination = { server: LOCAL, namespace: 'kube-system' };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd', ...metadata },
    spec: mergeValues({ project: 'default', destination, ...(source && { source }) }, spec),
  };
}

export function project(name, spec) {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'AppProject',
    metadata: { name, namespace: 'argocd' },
    spec,
  };
}

/** What Argo CD's server makes when it starts. */
export const DEFAULT_PROJECT = project('default', {
  sourceRepos: ['*'],
  destinations: [{ server: '*', namespace: '*' }],
  clusterResourceWhitelist: [{ group: '*', kind: '*' }],
});

export function clusterSecret(name, stringData, labels = {}, metadata = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, ...metadata, labels: { 'argocd.argoproj.io/secret-type': 'cluster', ...labels } },
    stringData,
  };
}

export function storageClass(name, provisioner, fields = {}, metadata = {}) {
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name, ...metadata },
    provisioner,
    ...fields,
  };
}

/** The least that the API server takes. */
export const CLAIM_SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
export const VOLUME_SPEC = {
  accessModes: ['ReadWriteOnce'],
  capacity: { storage: '1Gi' },
  hostPath: { path: '/srv' },
};

export function namespace(name, metadata = {}) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, ...metadata } };
}

export const withValues = (chart, valuesObject) => ({ ...chart, helm: { valuesObject } });

export const documents = (...objects) =>
  objects.map((object) => toYaml(object, { sort: false })).join('---\n');
