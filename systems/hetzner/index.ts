import { oneOf } from '../../core/fields';
import { checkParameters, FS_TYPE } from '../common/pitfalls';
import type { System } from '../common/system';

const fields = { [FS_TYPE]: oneOf('', ['ext4', 'xfs', 'ext3', 'ext2', 'btrfs']) };

export const hetzner: System = {
  storage: {
    charts: ['hcloud-csi'],
    classPitfalls: ({ parameters }) =>
      checkParameters(parameters, { fields, others: ['fsFormatOptions', 'labels'], unknown: 'ignores' }),
  },
};
