import { KINDS } from '../../core/kubernetes/object';
import { optional, text } from '../props/fields';
import type { HelmComponentProps } from '../../imports/props';
import { Component } from './component';
import { defineDriver } from './define';
import { RBAC_KINDS, type Driver } from './driver';

const props = {
  provisioner: optional(text("The driver's name. On the component it is the default for its classes.")),
};

export const helm: Driver<typeof props, typeof props> = defineDriver({
  type: 'helm',
  summary:
    'Any other chart. `source` is required, and `project.clusterResources` lists the kinds that it needs.',
  props,
  example: {
    construct: 'HelmComponent',
    props: {
      version: '1.2.3',
      source: { repo: 'https://charts.example.com', chart: 'my-driver' },
      project: { clusterResources: [KINDS.csiDriver, ...RBAC_KINDS] },
    },
  },
  chart: { clusterKinds: () => [] },
  classes: { props, binding: 'Immediate', expansion: false, canExpand: true, canSnapshot: true },
});

/** Any Helm chart, with classes for the provisioner that it brings. */
export class HelmComponent extends Component<HelmComponentProps> {
  public readonly type: string = helm.type;
}
