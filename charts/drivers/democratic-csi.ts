import { mapAt, textAt, valueAt } from '../../core/data';
import { flag, oneOf, optional, text } from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import type { Installation } from '../../core/model/release';
import { kindsIf, RBAC_KINDS, type Driver } from './driver';

const props = {
  imageTag: text("The driver's version. The chart's own default is `latest`.", {
    pattern: '^v\\d+\\.\\d+\\.\\d+\\S*$',
    expects: 'a version such as v1.9.4',
  }),
  driver: text('The `driver` of its configuration, such as `freenas-api-nfs` or `zfs-generic-iscsi`.'),
  provisioner: text("The driver's name, such as `org.democratic-csi.nfs`. Each volume keeps it."),
  configSecret: text("The Secret with the key `driver-config-file.yaml`, in the component's namespace."),
};

const classProps = {
  fsType: optional(
    oneOf("The file system. The default is the share's, or ext4 on a block device.", [
      'nfs',
      'cifs',
      'ext4',
      'ext3',
      'xfs',
      'btrfs',
    ]),
  ),
  detachedVolumesFromSnapshots: optional(flag('Whether a volume from a snapshot is a full copy.')),
  detachedVolumesFromVolumes: optional(flag('Whether a clone is a full copy.')),
};

function usualFsType(installation?: Installation): string {
  const driver = textAt(installation?.values, 'driver.config.driver') ?? '';
  return driver.includes('nfs') ? 'nfs' : driver.includes('smb') ? 'cifs' : 'ext4';
}

export const democraticCsi: Driver<typeof props, typeof classProps> = {
  type: 'democratic-csi',
  summary: 'Datasets and zvols of TrueNAS or any ZFS server.',
  props,
  example: {
    construct: 'DemocraticCsi',
    props: {
      imageTag: 'v1.9.4',
      driver: 'freenas-api-nfs',
      provisioner: 'org.democratic-csi.nfs',
      configSecret: 'truenas-nfs',
      storageClasses: { tank: {} },
    },
  },
  faults: ({ values }) =>
    Object.keys(mapAt(values, 'driver.config'))
      .filter((key) => key !== 'driver')
      .map((key) => ({
        at: ['values', 'driver', 'config', key],
        message: `driver.config.${key} has no effect: the driver reads its whole configuration from configSecret.`,
        hint: 'Move it into that Secret.',
      })),
  chart: {
    upstream: { repo: 'https://democratic-csi.github.io/charts/', name: 'democratic-csi', version: '0.15.1' },
    kubeletDir: { path: 'node.kubeletHostPath', since: '0.8.0' },
    settings: ({ imageTag, driver, provisioner, configSecret }) => [
      { path: 'csiDriver.name', value: provisioner, prop: 'provisioner' },
      ...['controller', 'node'].map((part) => ({
        path: `${part}.driver.image.tag`,
        value: imageTag,
        prop: 'imageTag',
      })),
      { path: 'driver.existingConfigSecret', value: configSecret, prop: 'configSecret' },
      // The chart picks its containers by it, and does not render without it.
      { path: 'driver.config.driver', value: driver, prop: 'driver' },
    ],
    clusterKinds: (values) => [
      ...RBAC_KINDS,
      KINDS.csiDriver,
      ...kindsIf(valueAt(values, 'storageClasses.0'), KINDS.storageClass),
      ...kindsIf(valueAt(values, 'volumeSnapshotClasses.0'), KINDS.volumeSnapshotClass),
    ],
    secrets: (values) => {
      const name = textAt(values, 'driver.existingConfigSecret');
      return name ? [{ name, key: 'driver-config-file.yaml' }] : [];
    },
  },
  classes: {
    props: classProps,
    binding: 'Immediate',
    expansion: true,
    provisioner: ({ values }) => textAt(values, 'csiDriver.name') ?? '',
    canExpand: true,
    canSnapshot: true,
    parameters: {
      fsType: 'fsType',
      detachedVolumesFromSnapshots: 'detachedVolumesFromSnapshots',
      detachedVolumesFromVolumes: 'detachedVolumesFromVolumes',
    },
    moreParameters: (_, installation) => ({ fsType: usualFsType(installation) }),
  },
};
