import { textAt } from '../../core/data';
import { KINDS } from '../../core/kubernetes/object';
import { atLeast } from '../../core/versions';
import { ceph, ROOK_NAMESPACE } from '../../systems/ceph';
import { DRIVERS_CHART, OPERATOR_CHART } from '../../systems/ceph/pitfalls';
import { RBAC_KINDS, type Driver } from './driver';

export const ROOK_REPO = 'https://charts.rook.io/release';
const DRIVERS_VERSION = '1.0.4';
const DEFAULTS = 'operatorConfig.driverSpecDefaults';

export const rookCeph: Driver = {
  type: 'rook-ceph',
  summary: "Rook's operator. From 1.20 on it brings `ceph-csi-drivers` along.",
  props: {},
  system: ceph,
  example: { construct: 'RookCeph', props: {} },
  companion: (name, { version, namespace, source, sync, values }) => {
    if (!atLeast(source?.chartVersion ?? version, '1.20')) return undefined;
    const prefix = textAt(values, 'csi.csiDriverNamePrefix');
    const named =
      prefix &&
      Object.fromEntries(['rbd', 'cephfs'].map((type) => [type, { name: `${prefix}.${type}.csi.ceph.com` }]));
    return [
      DRIVERS_CHART,
      {
        type: DRIVERS_CHART,
        version: DRIVERS_VERSION,
        namespace,
        sync,
        dependsOn: sync?.automated === false ? [] : [name],
        // A mirror of Rook's charts is assumed to have this chart too.
        source: source?.repo && source.repo !== ROOK_REPO && !source.path ? { repo: source.repo } : undefined,
        values: named ? { drivers: named } : undefined,
      },
    ];
  },
  chart: {
    upstream: { repo: ROOK_REPO, name: OPERATOR_CHART, version: 'v1.20.6' },
    namespace: ROOK_NAMESPACE,
    kubeletDir: { path: 'csi.kubeletDirPath', since: '1.1.0', before: '1.20' },
    // Two of its CRDs are too large for the annotation of a client-side apply.
    syncOptions: ['ServerSideApply=true'],
    isPrivileged: true,
    apiGroups: ['ceph.rook.io', 'csi.ceph.io', 'objectbucket.io'],
    clusterKinds: () => [...RBAC_KINDS, KINDS.crd],
    deadValueCause: (path) =>
      path.join('.') === 'csi.kubeletDirPath'
        ? `From 1.20 on, this is ${DEFAULTS}.nodePlugin.kubeletDirPath of ${DRIVERS_CHART}.`
        : undefined,
  },
};

export const cephCsiDrivers: Driver = {
  type: DRIVERS_CHART,
  summary:
    "Ceph's CSI drivers under Rook's names. Declare it only to change what `rook-ceph` brings from 1.20 on.",
  props: {},
  system: ceph,
  example: { construct: 'CephCsiDrivers', props: {} },
  needs: [rookCeph.type],
  chart: {
    upstream: {
      repo: 'https://ceph.github.io/ceph-csi-operator',
      name: DRIVERS_CHART,
      version: DRIVERS_VERSION,
    },
    namespace: ROOK_NAMESPACE,
    kubeletDir: { path: `${DEFAULTS}.nodePlugin.kubeletDirPath`, since: '0.1.0' },
    syncOptions: ['SkipDryRunOnMissingResource=true'],
    isPrivileged: true,
    settings: (_, { namespace }) => [
      { path: 'operatorConfig.namespace', value: namespace },
      { path: `${DEFAULTS}.imageSet.name`, value: 'rook-csi-operator-image-set-configmap' },
      ...['rbd', 'cephfs'].map((type) => ({
        path: `drivers.${type}.name`,
        value: `${namespace}.${type}.csi.ceph.com`,
      })),
      // The default leaves the snapshotter out.
      { path: 'drivers.rbd.snapshotPolicy', value: 'volumeSnapshot' },
      ...['nfs', 'nvmeof'].map((type) => ({ path: `drivers.${type}.enabled`, value: false })),
    ],
    clusterKinds: () => [...RBAC_KINDS],
  },
};
