import { defaulted, integer, oneOf, optional } from '../../core/fields';
import { FS_TYPE, invalidParameters, unknownParameters } from '../../systems/common/pitfalls';
import { diskModes, type Driver } from './driver';

const PROVISIONER = 'disk-csi-driver.mks.ycloud.io';
const DISK_TYPES = ['network-hdd', 'network-ssd', 'network-ssd-nonreplicated', 'network-ssd-io-m3'] as const;

const classProps = {
  diskType: defaulted(oneOf('The type of disk.', DISK_TYPES), 'network-hdd'),
  fsType: defaulted(oneOf('The file system of new volumes.', ['ext2', 'ext3', 'ext4', 'btrfs']), 'ext4'),
  blockSize: optional({
    ...integer('The block size in bytes, which limits how large a disk can get.'),
    enum: [4096, 8192, 16384, 32768, 65536, 131072],
  }),
};

export const yandexDisk: Driver<Record<string, never>, typeof classProps> = {
  type: 'yandex-disk',
  summary: 'Classes for the disk driver that Yandex Managed Kubernetes brings.',
  props: {},
  example: {
    construct: 'YandexDisk',
    props: { storageClasses: { 'network-ssd-retain': { diskType: 'network-ssd' } } },
  },
  shippedWith: {
    distribution: 'yandex',
    classes: DISK_TYPES.map((type) => ({
      name: `yc-${type}`,
      provisioner: PROVISIONER,
      default: type === 'network-hdd',
    })),
  },
  classes: {
    props: classProps,
    binding: 'WaitForFirstConsumer',
    expansion: true,
    knownAs: PROVISIONER,
    canExpand: true,
    canSnapshot: true,
    modes: diskModes,
    parameters: { diskType: 'type', fsType: FS_TYPE, blockSize: 'blockSize' },
    pitfalls: ({ parameters }) => [
      ...unknownParameters(parameters, ['type', 'blockSize'], 'ignores'),
      ...invalidParameters(parameters, {
        // network-nvme is deprecated, so it has no typed form, but it still works.
        type: oneOf('', [...DISK_TYPES, 'network-nvme']),
        [FS_TYPE]: classProps.fsType,
        blockSize: classProps.blockSize,
      }),
    ],
  },
};
