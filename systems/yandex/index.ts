import { defaulted, integer, oneOf, optional } from '../../core/fields';
import { FS_TYPE, invalidParameters, unknownParameters } from '../common/pitfalls';
import type { System } from '../common/system';

export const DISK_TYPES = [
  'network-hdd',
  'network-ssd',
  'network-ssd-nonreplicated',
  'network-ssd-io-m3',
] as const;

export const CLASS_PROPS = {
  diskType: defaulted(oneOf('The type of disk.', DISK_TYPES), 'network-hdd'),
  fsType: defaulted(oneOf('The file system of new volumes.', ['ext2', 'ext3', 'ext4', 'btrfs']), 'ext4'),
  blockSize: optional({
    ...integer('The block size in bytes, which limits how large a disk can get.'),
    enum: [4096, 8192, 16384, 32768, 65536, 131072],
  }),
};

export const yandex: System = {
  name: 'Yandex Cloud disks',
  storage: {
    charts: [],
    classPitfalls: ({ parameters }) => [
      ...unknownParameters(parameters, ['type', 'blockSize'], 'ignores'),
      ...invalidParameters(parameters, {
        // network-nvme is deprecated, so it has no typed form, but it still works.
        type: oneOf('', [...DISK_TYPES, 'network-nvme']),
        [FS_TYPE]: CLASS_PROPS.fsType,
        blockSize: CLASS_PROPS.blockSize,
      }),
    ],
  },
};
