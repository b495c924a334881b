import { mapAt, mapsAt, valueAt, type Data, type Path } from '../data';
import type { Resource } from '../resource';
import { groupKindOf, type KubeObject } from './object';

/** An object that makes pods. */
export interface Workload {
  readonly resource: Resource;
  readonly namespace: string;
  /** The pods' spec and labels. */
  readonly pod: Data;
  readonly labels: Data;
  readonly containers: readonly Data[];
  readonly replicas: number;
}

const TEMPLATES = new Map<string, Path>([
  ...['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'].map((kind): [string, Path] => [
    `apps/${kind}`,
    ['spec', 'template'],
  ]),
  ['batch/Job', ['spec', 'template']],
  ['batch/CronJob', ['spec', 'jobTemplate', 'spec', 'template']],
  ['/Pod', []],
]);

/** Where an object has its pod template, if it has one. */
export function podTemplatePath(object: KubeObject): Path | undefined {
  return TEMPLATES.get(`${groupKindOf(object).group}/${object.kind}`);
}

export function containersOf(pod: unknown): Data[] {
  return [...mapsAt(pod, 'initContainers'), ...mapsAt(pod, 'containers')];
}

export function workloadsOf(resources: readonly Resource[]): Workload[] {
  return resources.flatMap((resource) => {
    const path = podTemplatePath(resource.object);
    if (path === undefined) return [];
    const pod = mapAt(resource.object, [...path, 'spec']);
    const labels = mapAt(resource.object, [...path, 'metadata', 'labels']);
    const replicas = Number(valueAt(resource.object, 'spec.replicas') ?? 1);
    return {
      resource,
      namespace: resource.namespace ?? 'default',
      pod,
      labels,
      containers: containersOf(pod),
      replicas,
    };
  });
}
