import { own, valueAt, type Path } from '../data';
import * as read from '../read';
import { groupKindOf, type KubeObject } from './object';
import { podTemplate, type PodTemplate } from './pod';

/** An object that makes pods. */
export interface Workload extends PodTemplate {
  readonly replicas: number;
  /** Whether a change to the pod template replaces the running pods. */
  readonly rolls: boolean;
}

const TEMPLATES: Readonly<Record<string, Path>> = {
  'apps/DaemonSet': ['spec', 'template'],
  'apps/Deployment': ['spec', 'template'],
  'apps/ReplicaSet': ['spec', 'template'],
  'apps/StatefulSet': ['spec', 'template'],
  'batch/Job': ['spec', 'template'],
  'batch/CronJob': ['spec', 'jobTemplate', 'spec', 'template'],
  '/Pod': [],
};

/** Where an object has its pod template, if it has one. */
export function podTemplatePath(object: KubeObject): Path | undefined {
  return own(TEMPLATES, `${groupKindOf(object).group}/${object.kind}`);
}

const spec = read.shape({
  replicas: read.or(read.number, 1),
  updateStrategy: read.shape({ type: read.text }),
});

export const asWorkload = read.once((object: KubeObject): Workload => {
  const { replicas, updateStrategy } = spec(object.spec);
  return {
    ...podTemplate(valueAt(object, podTemplatePath(object) ?? ['spec', 'template'])),
    replicas,
    rolls: /^(Deployment|DaemonSet|StatefulSet)$/.test(object.kind) && updateStrategy.type !== 'OnDelete',
  };
});
