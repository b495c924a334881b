import { oneOf } from '../../core/fields';
import { FS_TYPE, invalidParameters, unknownParameters } from '../common/pitfalls';
import type { System } from '../common/system';

export const hetzner: System = {
  name: 'Hetzner Cloud volumes',
  storage: {
    charts: ['hcloud-csi'],
    classPitfalls: ({ parameters }) => [
      ...unknownParameters(parameters, ['fsFormatOptions', 'labels'], 'ignores'),
      ...invalidParameters(parameters, { [FS_TYPE]: oneOf('', ['ext4', 'xfs', 'ext3', 'ext2', 'btrfs']) }),
    ],
  },
};
