import { SNAPSHOT_API } from '../../../core/kubernetes/object';

export const APPLICATION = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
export const APP_PROJECT = { apiVersion: 'argoproj.io/v1alpha1', kind: 'AppProject' };
export const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
export const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
export const CSI_DRIVER = { apiVersion: 'storage.k8s.io/v1', kind: 'CSIDriver' };
export const CSI_NODE = { apiVersion: 'storage.k8s.io/v1', kind: 'CSINode' };
export const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace' };
export const NODE = { apiVersion: 'v1', kind: 'Node' };
export const SECRET = { apiVersion: 'v1', kind: 'Secret' };
export const SNAPSHOT_CLASS = { apiVersion: SNAPSHOT_API, kind: 'VolumeSnapshotClass' };
export const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };
export const VOLUME = { apiVersion: 'v1', kind: 'PersistentVolume' };
export const WORKLOADS = ['DaemonSet', 'Deployment', 'StatefulSet'].map((kind) => ({
  apiVersion: 'apps/v1',
  kind,
}));
