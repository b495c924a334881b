import { getOwn } from '../data';
import * as read from '../read';
import type { KubeObject, StringMap } from './object';
import type { NodeTerm, PodSpec, PodTemplate } from './pod';
import { hasAll, meets, selects } from './selectors';

/* The scheduler's hard constraints, without those that depend on resources or on other workloads. */

const taintFields = read.shape({ key: read.text, value: read.text, effect: read.text });
const fields = read.shape({
  spec: read.shape({ taints: read.list(taintFields), unschedulable: read.flag }),
  status: read.shape({ conditions: read.list(read.shape({ type: read.text, status: read.text })) }),
});

type Taint = ReturnType<typeof taintFields>;

export interface KubeNode {
  readonly name: string;
  readonly labels: StringMap;
  readonly taints: readonly Taint[];
  readonly isReady: boolean;
  readonly isCordoned: boolean;
}

export function asNode(object: KubeObject): KubeNode {
  const { spec, status } = fields(object);
  return {
    name: object.metadata.name,
    labels: object.metadata.labels ?? {},
    // Those of a node's condition come and go, and `isReady` and `isCordoned` say what matters of them.
    taints: spec.taints.filter(
      ({ key, effect }) => effect !== 'PreferNoSchedule' && !key.startsWith('node.kubernetes.io/'),
    ),
    isReady: status.conditions.every(
      (condition) => condition.type !== 'Ready' || condition.status === 'True',
    ),
    isCordoned: spec.unschedulable,
  };
}

function fitsTerm({ matchExpressions, matchFields }: NodeTerm, { name, labels }: KubeNode): boolean {
  const results = [
    ...matchExpressions.map((matchExpression) => meets(matchExpression, labels)),
    ...matchFields.map((matchField) => meets(matchField, { 'metadata.name': name })),
  ];
  return results.length > 0 && results.every(Boolean);
}

function tolerates({ key, operator, value, effect }: PodSpec['tolerations'][number], taint: Taint): boolean {
  if (effect && effect !== taint.effect) return false;
  return operator === 'Exists' ? !key || key === taint.key : key === taint.key && value === taint.value;
}

/** Whether a pod of this template may run on the node. */
export function admits(node: KubeNode, { pod }: PodTemplate): boolean {
  const terms = pod.affinity.nodeAffinity.nodeSelectorTerms;
  return (
    (pod.nodeName || node.name) === node.name &&
    hasAll(pod.nodeSelector, node.labels) &&
    (terms.length === 0 || terms.some((term) => fitsTerm(term, node))) &&
    node.taints.every((taint) => pod.tolerations.some((toleration) => tolerates(toleration, taint)))
  );
}

/** How many pods of the template these nodes hold at once. */
export function roomFor({ pod, podLabels }: PodTemplate, nodes: readonly KubeNode[]): number {
  const domains = pod.affinity.podAntiAffinity
    .filter((term) => selects(term.labelSelector, podLabels))
    .map(({ topologyKey }) => new Set(nodes.map((node) => getOwn(node.labels, topologyKey) ?? node)).size);
  // On the host's network two pods clash over a port that they are probed on, though they may not declare it.
  const holdsPort = pod.containers.some(
    ({ ports, livenessProbe }) =>
      ports.some(({ hostPort }) => pod.hostNetwork || hostPort) || (pod.hostNetwork && livenessProbe.httpGet),
  );
  return Math.min(...domains, holdsPort || nodes.length === 0 ? nodes.length : Infinity);
}
