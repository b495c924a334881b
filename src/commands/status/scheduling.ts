import { mapsAt, own, valueAt, type Data } from '../../../core/data';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import { podTemplate, type NodeTerm, type Pod } from '../../../core/kubernetes/pod';
import { hasAll, meets, selects } from '../../../core/kubernetes/selectors';

/* The scheduler's hard constraints, without those that depend on resources or on other workloads. */

export interface NodeFacts {
  readonly name: string;
  readonly labels: StringMap;
  readonly taints: readonly Data[];
  readonly isReady: boolean;
  readonly isCordoned: boolean;
}

export function nodeFacts(node: KubeObject): NodeFacts {
  const ready = mapsAt(node, 'status.conditions').find(({ type }) => type === 'Ready');
  return {
    name: node.metadata.name,
    labels: node.metadata.labels ?? {},
    // Those of a node's condition come and go, and `isReady` and `isCordoned` say what matters of them.
    taints: mapsAt(node, 'spec.taints').filter(
      ({ key, effect }) => effect !== 'PreferNoSchedule' && !String(key).startsWith('node.kubernetes.io/'),
    ),
    isReady: ready === undefined || ready.status === 'True',
    isCordoned: valueAt(node, 'spec.unschedulable') === true,
  };
}

function fitsTerm({ matchExpressions, matchFields }: NodeTerm, { name, labels }: NodeFacts): boolean {
  const results = [
    ...matchExpressions.map((one) => meets(one, labels)),
    ...matchFields.map((one) => meets(one, { 'metadata.name': name })),
  ];
  return results.length > 0 && results.every(Boolean);
}

function tolerates({ key, operator, value, effect }: Pod['tolerations'][number], taint: Data): boolean {
  if (effect && effect !== taint.effect) return false;
  return operator === 'Exists'
    ? !key || key === taint.key
    : key === taint.key && value === (taint.value ?? '');
}

/** Whether a pod of this template may run on the node. */
export function admits(node: NodeFacts, template: Data): boolean {
  const { pod } = podTemplate(template);
  const terms = pod.affinity.nodeAffinity.nodeSelectorTerms;
  return (
    (pod.nodeName || node.name) === node.name &&
    hasAll(pod.nodeSelector, node.labels) &&
    (terms.length === 0 || terms.some((term) => fitsTerm(term, node))) &&
    node.taints.every((taint) => pod.tolerations.some((toleration) => tolerates(toleration, taint)))
  );
}

/** How many pods of the template these nodes hold at once. */
export function roomFor(template: Data, nodes: readonly NodeFacts[]): number {
  const { pod, podLabels } = podTemplate(template);
  const domains = pod.affinity.podAntiAffinity
    .filter((term) => selects(term.labelSelector, podLabels))
    .map(({ topologyKey }) => new Set(nodes.map((node) => own(node.labels, topologyKey) ?? node)).size);
  // On the host's network two pods clash over a port that they are probed on, though they may not declare it.
  const holdsPort = pod.containers.some(
    ({ ports, livenessProbe }) =>
      ports.some(({ hostPort }) => pod.hostNetwork || hostPort) || (pod.hostNetwork && livenessProbe.httpGet),
  );
  return Math.min(...domains, holdsPort || nodes.length === 0 ? nodes.length : Infinity);
}
