import type { ManifestsProps } from '../../imports/props';
import { chartProps } from '../props/component';
import { freeForm, list, optional, text, texts } from '../props/fields';
import { Component } from './component';
import { defineDriver } from './define';
import type { Driver } from './driver';

const props = {
  files: optional(texts('Files of manifests, relative to `stowage.yaml`. `*` and `**` are globs.')),
  objects: optional(list('Kubernetes objects, written inline.', freeForm(''))),
  namespace: optional(text('Where objects go that name no namespace. Without it, they go to `default`.')),
  dependsOn: chartProps.dependsOn,
  annotations: chartProps.annotations,
  sync: chartProps.sync,
};

export const manifests: Driver<typeof props> = defineDriver({
  type: 'manifests',
  summary: 'Your own objects, such as backup jobs, with an Application and a project of their own.',
  props,
  example: {
    construct: 'Manifests',
    props: {
      namespace: 'storage',
      objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'notes' } }],
    },
  },
});

/** Kubernetes objects with an Application of their own. */
export class Manifests extends Component<ManifestsProps> {
  public readonly type: string = manifests.type;
}
