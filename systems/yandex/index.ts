import { defaulted, integer, oneOf, optional } from '../../core/fields';
import { checkParameters, FS_TYPE } from '../common/pitfalls';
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

// network-nvme is deprecated, so it has no typed form, but it still works.
const type = oneOf('', [...DISK_TYPES, 'network-nvme']);
const fields = { type, [FS_TYPE]: CLASS_PROPS.fsType, blockSize: CLASS_PROPS.blockSize };

export const yandex: System = {
  storage: {
    charts: [],
    classPitfalls: ({ parameters }) => checkParameters(parameters, { fields, unknown: 'ignores' }),
  },
};
