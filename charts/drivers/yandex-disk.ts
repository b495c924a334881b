import { FS_TYPE } from '../../systems/common/pitfalls';
import { CLASS_PROPS, DISK_TYPES, yandex } from '../../systems/yandex';
import { diskModes, type Driver } from './driver';

const PROVISIONER = 'disk-csi-driver.mks.ycloud.io';

export const yandexDisk: Driver<Record<string, never>, typeof CLASS_PROPS> = {
  type: 'yandex-disk',
  summary: 'Classes for the disk driver that Yandex Managed Kubernetes brings.',
  props: {},
  system: yandex,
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
    props: CLASS_PROPS,
    binding: 'WaitForFirstConsumer',
    knownAs: PROVISIONER,
    canExpand: true,
    canSnapshot: true,
    modes: diskModes,
    parameters: { diskType: 'type', fsType: FS_TYPE, blockSize: 'blockSize' },
  },
};
