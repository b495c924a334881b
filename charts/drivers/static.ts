import type { StaticVolumesProps } from '../../imports/props';
import { Component } from './component';
import { defineDriver } from './define';
import type { Driver } from './driver';

const NO_PROVISIONER = 'kubernetes.io/no-provisioner';

const noProps = {};

export const staticVolumes: Driver<typeof noProps, typeof noProps> = defineDriver({
  type: 'static',
  summary: 'Classes for volumes that are made by hand.',
  props: noProps,
  example: {
    construct: 'StaticVolumes',
    props: { storageClasses: { manual: { volumeBindingMode: 'WaitForFirstConsumer' } } },
  },
  classes: {
    props: noProps,
    binding: 'Immediate',
    expansion: false,
    knownAs: NO_PROVISIONER,
    canExpand: false,
    canSnapshot: false,
  },
});

/** Classes without a provisioner. */
export class StaticVolumes extends Component<StaticVolumesProps> {
  public readonly type: string = staticVolumes.type;
}
