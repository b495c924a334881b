import { mapAt, textAt } from '../../core/data';
import { oneOf, optional, text } from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import type { Installation } from '../../core/model/release';
import { COPY_PARAMETERS, democraticCsi as democraticSystem } from '../../systems/democratic-csi';
import { csiKinds, fromProps, sameNames, type Driver } from './driver';

const props = {
  imageTag: text("The driver's version. The chart's own default is `latest`.", {
    pattern: '^v\\d+\\.\\d+\\.\\d+\\S*$',
    expects: 'a version such as v1.9.4',
  }),
  driver: text('The `driver` of its configuration, such as `freenas-api-nfs` or `zfs-generic-iscsi`.'),
  provisioner: text("The driver's name, such as `org.democratic-csi.nfs`. Each volume keeps it."),
  configSecret: text("The Secret with the key `driver-config-file.yaml`, in the component's namespace."),
};

const FS_TYPES = ['nfs', 'cifs', 'ext4', 'ext3', 'xfs', 'btrfs'] as const;

const classProps = {
  fsType: optional(
    oneOf("The file system. The default is the share's, or ext4 on a block device.", FS_TYPES),
  ),
  ...COPY_PARAMETERS,
};

function usualFsType(installation?: Installation): string {
  const driver = textAt(installation?.values, 'driver.config.driver') ?? '';
  if (driver.includes('nfs')) return 'nfs';
  return driver.includes('smb') ? 'cifs' : 'ext4';
}

export const democraticCsi: Driver<typeof props, typeof classProps> = {
  type: 'democratic-csi',
  summary: 'Datasets and zvols of TrueNAS or any ZFS server.',
  props,
  system: democraticSystem,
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
    settings: (config) => [
      ...fromProps(config, { provisioner: 'csiDriver.name', configSecret: 'driver.existingConfigSecret' }),
      ...fromProps(config, { imageTag: 'controller.driver.image.tag' }),
      ...fromProps(config, { imageTag: 'node.driver.image.tag' }),
      // The chart selects its containers by this value, and does not render without it.
      ...fromProps(config, { driver: 'driver.config.driver' }),
    ],
    clusterKinds: (values) => csiKinds(values, { 'volumeSnapshotClasses.0': KINDS.volumeSnapshotClass }),
    secrets: (values) => {
      const name = textAt(values, 'driver.existingConfigSecret');
      return name ? [{ name, key: 'driver-config-file.yaml' }] : [];
    },
  },
  classes: {
    props: classProps,
    provisioner: ({ values }) => textAt(values, 'csiDriver.name') ?? '',
    canExpand: true,
    canSnapshot: true,
    parameters: sameNames(classProps),
    moreParameters: (_, installation) => ({ fsType: usualFsType(installation) }),
  },
};
