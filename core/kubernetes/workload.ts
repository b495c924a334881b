import { getOwn, valueAt, type Path } from '../data';
import * as read from '../read';
import { groupKindOf, type KubeObject } from './object';
import { podTemplate, type PodTemplate } from './pod';

/** An object that makes pods. */
export interface Workload extends PodTemplate {
  readonly replicas: number;
  /** Whether a change to the pod template replaces the running pods. */
  readonly rolls: boolean;
}

const TEMPLATES: Readonly<Record<string, readonly [group: string, Path]>> = {
  DaemonSet: ['apps', ['spec', 'template']],
  Deployment: ['apps', ['spec', 'template']],
  ReplicaSet: ['apps', ['spec', 'template']],
  StatefulSet: ['apps', ['spec', 'template']],
  Rollout: ['argoproj.io', ['spec', 'template']],
  Job: ['batch', ['spec', 'template']],
  CronJob: ['batch', ['spec', 'jobTemplate', 'spec', 'template']],
  Pod: ['', []],
};

/** Where an object has its pod template, if it has one. */
export function podTemplatePath(object: KubeObject): Path | undefined {
  const [group, path] = getOwn(TEMPLATES, object.kind) ?? [];
  return path && group === groupKindOf(object).group ? path : undefined;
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
    rolls:
      /^(Deployment|DaemonSet|StatefulSet|Rollout)$/.test(object.kind) && updateStrategy.type !== 'OnDelete',
  };
});
