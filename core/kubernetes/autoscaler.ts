import * as read from '../read';
import type { KubeObject } from './object';

const spec = read.shape({
  scaleTargetRef: read.shape({ kind: read.text, name: read.text }),
  minReplicas: read.or(read.number, 1),
  minReplicaCount: read.number,
  idleReplicaCount: read.or(read.number, Infinity),
});

export interface Autoscaler {
  readonly statefulSet: string;
  /** The fewest replicas that it may leave. */
  readonly floor: number;
}

/** A HorizontalPodAutoscaler or KEDA's ScaledObject, if it scales a StatefulSet. */
export function asAutoscaler(object: KubeObject): Autoscaler | undefined {
  const isKeda = object.kind === 'ScaledObject';
  if (!isKeda && object.kind !== 'HorizontalPodAutoscaler') return undefined;
  const { scaleTargetRef: target, minReplicas, minReplicaCount, idleReplicaCount } = spec(object.spec);
  const floor = isKeda ? Math.min(minReplicaCount, idleReplicaCount) : minReplicas;
  return target.kind === 'StatefulSet' ? { statefulSet: target.name, floor } : undefined;
}
