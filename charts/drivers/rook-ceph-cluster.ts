import { mapAt, mapsAt, sortedEntries, textAt, valueAt, type Data } from '../../core/data';
import {
  byName,
  defaulted,
  fill,
  flag,
  group,
  integer,
  list,
  oneOf,
  optional,
  text,
  texts,
  type Props,
} from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import type { Installation } from '../../core/model/release';
import { suggestion } from '../../core/suggest';
import { isBefore } from '../../core/versions';
import { ceph, driverPrefix, ROOK_NAMESPACE } from '../../systems/ceph';
import { CEPH_IMAGE, CLUSTER_CHART } from '../../systems/ceph/pitfalls';
import { FS_TYPE } from '../../systems/common/pitfalls';
import {
  fromProps,
  kindsIf,
  MANY_NODES,
  ONE_NODE,
  RBAC_KINDS,
  secretParameters,
  type Driver,
  type DriverProps,
} from './driver';
import { fault, type Fault } from './fault';
import { cephCsiDrivers, ROOK_REPO, rookCeph } from './rook-ceph';

const STORAGE = 'cephClusterSpec.storage';
const CONTROLLER_USES = ['provisioner', 'controller-expand', 'controller-publish'];

const poolProps = {
  replicas: defaulted(integer('How many copies the data has.', 1), 3),
  failureDomain: defaulted(text('What the copies are spread over, such as `host`, `osd` or `zone`.'), 'host'),
  deviceClass: optional(text('Uses only devices of this class, such as `ssd`.')),
};

const props = {
  cephVersion: text("Ceph's exact version. Rook must support it, and it can never be downgraded.", {
    pattern: '^v\\d+\\.\\d+\\.\\d+\\S*$',
    expects: 'a version such as v19.2.6',
  }),
  deviceFilter: optional(text('Takes the empty disks whose names match this regular expression.')),
  useAllDevices: defaulted(flag('Takes every empty disk.'), false),
  nodes: optional(
    list(
      'Uses only these nodes.',
      group('', {
        name: text("The node's name."),
        devices: optional(texts('Its disks, by name or by path.')),
      }),
    ),
  ),
  blockPools: optional(byName('Pools for block volumes, by name.', group('', poolProps))),
  filesystems: optional(byName('File systems for shared volumes, by name.', group('', poolProps))),
  operatorNamespace: optional(
    text("The operator's namespace. The default is that of the `rook-ceph` component."),
  ),
};

const classProps = {
  pool: optional(text('One of `blockPools`.')),
  filesystem: optional(text('One of `filesystems`.')),
  fsType: optional(oneOf('The file system on a block volume. The default is ext4.', ['ext4', 'xfs'])),
  imageFeatures: optional(
    list(
      'The features of a block volume. The default is `layering`.',
      oneOf('', ['layering', 'exclusive-lock', 'object-map', 'fast-diff', 'journaling', 'deep-flatten']),
    ),
  ),
};

function poolSpec(pool: Props<typeof poolProps>): Data {
  const { replicas, failureDomain, deviceClass } = fill(poolProps, pool);
  // Rook refuses a pool with one replica unless its safety check is turned off.
  const replicated = { size: replicas, ...(replicas === 1 && { requireSafeReplicaSize: false }) };
  return { failureDomain, replicated, ...(deviceClass && { deviceClass }) };
}

function filesystemSpec(pool: Props<typeof poolProps>): Data {
  return {
    metadataPool: poolSpec(pool),
    dataPools: [{ name: 'data0', ...poolSpec(pool) }],
    metadataServer: { activeCount: 1, activeStandby: true, priorityClassName: 'system-cluster-critical' },
    preserveFilesystemOnDelete: true,
  };
}

const entriesOf = (named: Props<typeof props>['blockPools'], specOf: typeof poolSpec): Data[] =>
  sortedEntries(named).map(([name, pool]) => ({
    name,
    spec: specOf(pool),
    storageClass: { enabled: false },
  }));

function provisionerOf({ values }: Installation, type: string): string {
  return `${driverPrefix(values)}.${type}.csi.ceph.com`;
}

/** The chart creates a class for each entry of its default lists. */
const makesClasses = (values: Data): boolean =>
  ['cephBlockPools', 'cephFileSystems', 'cephObjectStores'].some(
    (key) =>
      valueAt(values, key) === undefined ||
      mapsAt(values, key).some((entry) => valueAt(entry, 'storageClass.enabled')),
  );

const provisionerSecret = (type: string): string => `rook-csi-${type}-provisioner`;
const isCephFs = (provisioner: string): boolean => provisioner.endsWith('cephfs.csi.ceph.com');

type Config = Partial<DriverProps<typeof props, typeof classProps>>;

function classFaults(name: string, storageClass: Props<typeof classProps>, config: Config): Fault[] {
  const { pool, filesystem, fsType, imageFeatures } = storageClass;
  const at = ['storageClasses', name];
  if ((pool === undefined) === (filesystem === undefined))
    return fault(at, `The class ${name} must name either a pool or a filesystem.`, 'Set one of the two.');
  if (filesystem && (fsType ?? imageFeatures)) {
    const message = `The class ${name} has a setting that only block volumes have.`;
    return fault(at, message, 'Remove fsType and imageFeatures.');
  }
  const { key, listKey, valuesKey } = pool
    ? { key: 'pool', listKey: 'blockPools', valuesKey: 'cephBlockPools' }
    : { key: 'filesystem', listKey: 'filesystems', valuesKey: 'cephFileSystems' };
  const storeName = pool ?? filesystem ?? '';
  const known = Object.keys(mapAt(config, listKey));
  if (known.includes(storeName) || valueAt(config.values, valuesKey)) return [];
  const message = `The class ${name} names the ${key} ${storeName}, which ${listKey} lacks.`;
  return fault([...at, key], message, suggestion(storeName, known));
}

function diskFaults({ deviceFilter, useAllDevices, nodes, values }: Config): Fault[] {
  if (useAllDevices && deviceFilter) {
    const message = 'With useAllDevices, Rook takes the disks that deviceFilter leaves out too.';
    return fault(['useAllDevices'], message, 'Remove one of the two.');
  }
  const hasDevices = nodes?.some(({ devices }) => devices);
  if (deviceFilter || useAllDevices || hasDevices || valueAt(values, STORAGE) !== undefined) return [];
  const hint = 'Set deviceFilter, useAllDevices or the devices of nodes.';
  return [{ at: [], severity: 'warning', message: 'No disk is chosen, so Ceph gets no OSD.', hint }];
}

export const rookCephCluster: Driver<typeof props, typeof classProps> = {
  type: CLUSTER_CHART,
  summary:
    "A Ceph cluster on the nodes' own disks, with its pools, file systems and classes. It needs `rook-ceph`.",
  props,
  system: ceph,
  example: {
    construct: 'RookCephCluster',
    props: {
      cephVersion: 'v20.2.4',
      deviceFilter: '^nvme[1-9]',
      blockPools: { block: { replicas: 3 } },
      storageClasses: { 'ceph-block': { pool: 'block' } },
    },
  },
  needs: [rookCeph.type, cephCsiDrivers.type],
  inherited: (others) => {
    const operator = others.find(({ type }) => type === rookCeph.type);
    return operator?.namespace === undefined ? {} : { operatorNamespace: operator.namespace };
  },
  faults: (config) => [
    ...Object.entries(config.storageClasses ?? {}).flatMap((entry) => classFaults(...entry, config)),
    ...diskFaults(config),
  ],
  chart: {
    upstream: { repo: ROOK_REPO, name: CLUSTER_CHART, version: 'v1.20.6' },
    namespace: ROOK_NAMESPACE,
    syncOptions: ['SkipDryRunOnMissingResource=true'],
    isPrivileged: true,
    otherNamespaces: ({ values }) => [textAt(values, 'operatorNamespace') || ROOK_NAMESPACE],
    settings: ({ cephVersion, nodes, blockPools, filesystems, ...config }, { version }) => [
      isBefore(version, '1.19')
        ? { path: CEPH_IMAGE, value: `quay.io/ceph/ceph:${cephVersion}`, prop: 'cephVersion' }
        : { path: 'cephImage.tag', value: cephVersion, prop: 'cephVersion' },
      ...fromProps(config, {
        operatorNamespace: 'operatorNamespace',
        useAllDevices: `${STORAGE}.useAllDevices`,
        deviceFilter: `${STORAGE}.deviceFilter`,
      }),
      // Beside the chart's useAllNodes, Rook would ignore the list.
      { path: `${STORAGE}.useAllNodes`, value: nodes && false, prop: 'nodes' },
      {
        path: `${STORAGE}.nodes`,
        value: nodes?.map(({ name, devices }) => ({
          name,
          ...(devices && { devices: devices.map((device) => ({ name: device })) }),
        })),
        prop: 'nodes',
      },
      { path: 'cephBlockPools', value: entriesOf(blockPools, poolSpec), prop: 'blockPools' },
      { path: 'cephFileSystems', value: entriesOf(filesystems, filesystemSpec), prop: 'filesystems' },
      { path: 'cephObjectStores', value: [] },
    ],
    clusterKinds: (values) => [...RBAC_KINDS, ...kindsIf(makesClasses(values), KINDS.storageClass)],
  },
  classes: {
    props: classProps,
    provisioner: (installation, config) => provisionerOf(installation, config?.filesystem ? 'cephfs' : 'rbd'),
    moreProvisioners: (installation) => [
      provisionerOf(installation, 'cephfs'),
      `${installation.namespace}.ceph.rook.io/bucket`,
    ],
    canExpand: true,
    canSnapshot: true,
    modes: ({ provisioner }) =>
      isCephFs(provisioner)
        ? { Filesystem: MANY_NODES }
        : { Filesystem: [...ONE_NODE, 'ReadOnlyMany'], Block: MANY_NODES },
    moreParameters: ({ pool, filesystem, fsType = 'ext4', imageFeatures = ['layering'] }, installation) => {
      const type = filesystem ? 'cephfs' : 'rbd';
      const namespace = installation?.namespace ?? ROOK_NAMESPACE;
      return {
        clusterID: namespace,
        ...(filesystem
          ? { fsName: filesystem, pool: `${filesystem}-data0` }
          : pool && { pool, imageFormat: '2', imageFeatures: imageFeatures.join(','), [FS_TYPE]: fsType }),
        ...secretParameters(CONTROLLER_USES, provisionerSecret(type), namespace),
        ...secretParameters(['node-stage'], `rook-csi-${type}-node`, namespace),
      };
    },
    snapshotParameters: ({ namespace }, provisioner) => {
      const secret = provisionerSecret(isCephFs(provisioner) ? 'cephfs' : 'rbd');
      return { clusterID: namespace, ...secretParameters(['snapshotter'], secret, namespace) };
    },
  },
};
