import type { ClassesProps } from '../../imports/props';
import { optional, text } from '../props/fields';
import { Component } from './component';
import { defineDriver } from './define';
import type { Driver } from './driver';

const props = {
  provisioner: optional(text("The driver's name. On the component it is the default for its classes.")),
};

export const classes: Driver<typeof props, typeof props> = defineDriver({
  type: 'classes',
  summary:
    'Classes for a driver that something else installs, such as a cloud. Each names its `provisioner`.',
  props,
  example: {
    construct: 'Classes',
    props: {
      storageClasses: { fast: { provisioner: 'pd.csi.storage.gke.io', parameters: { type: 'pd-ssd' } } },
    },
  },
  isInstalledElsewhere: true,
  classes: { props, binding: 'WaitForFirstConsumer', expansion: false, canExpand: true, canSnapshot: true },
});

/** Classes for a driver that something else installs. */
export class Classes extends Component<ClassesProps> {
  public readonly type: string = classes.type;
}
