import { getOwn, groupBy, unique } from '../data';
import * as read from '../read';
import type { KubeObject, StringMap } from './object';
import { hasAll, meets, selects, type Requirement } from './selectors';
import type { Container, NodeTerm, PodSpec, PodTemplate } from './workload';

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

/* Which pods the scheduler can put on one node. */

type Scheduled = PodTemplate & { readonly namespace?: string };

/** Whether `one` has a required anti-affinity against the pods of `other`, which may be itself. */
export function repels(podTemplate: Scheduled, other: Scheduled): boolean {
  return podTemplate.pod.affinity.podAntiAffinity.some(({ namespaceSelector, namespaces, labelSelector }) => {
    const reached = namespaces.length > 0 ? namespaces : [podTemplate.namespace];
    const reaches = namespaceSelector !== undefined || reached.some((name) => name === other.namespace);
    return reaches && selects(labelSelector, other.podLabels);
  });
}

/** A hard spread over hosts keeps replicas apart for as long as there are enough of them. */
export function isSpread({ pod, podLabels }: PodTemplate): boolean {
  return pod.topologySpreadConstraints.some(
    ({ whenUnsatisfiable, maxSkew, labelSelector }) =>
      whenUnsatisfiable === 'DoNotSchedule' && maxSkew === 1 && selects(labelSelector, podLabels),
  );
}

/** A node must meet all the requirements of one alternative. */
function alternatives({ pod }: PodTemplate): Requirement[][] {
  const selected = Object.entries(pod.nodeSelector).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  const terms = pod.affinity.nodeAffinity.nodeSelectorTerms;
  return terms.length > 0 ? terms.map((term) => [...selected, ...term.matchExpressions]) : [selected];
}

function isSatisfiable(requirements: readonly Requirement[]): boolean {
  return [...groupBy(requirements, ({ key }) => key)].every(([key, onKey]) => {
    // No label, each that is named, and two that are not: one above and one below any number.
    const values = ['Infinity', '-Infinity', ...onKey.flatMap((one) => one.values)];
    const candidates = [{}, ...values.map((value) => ({ [key]: value }))];
    return candidates.some((labels) => onKey.every((one) => meets(one, labels)));
  });
}

export function canShareNode(a: Scheduled, b: Scheduled): boolean {
  const fitsBoth = alternatives(a).some((left) =>
    alternatives(b).some((right) => isSatisfiable([...left, ...right])),
  );
  return fitsBoth && !repels(a, b) && !repels(b, a);
}

/** The labels of the user's own that a workload's nodes must have. Only the cluster knows which nodes have two of them. */
export function poolLabels(template: PodTemplate): string[] {
  return alternatives(template)
    .flat()
    .filter(({ operator }) => operator === 'In' || operator === 'Exists')
    .map(({ key }) => key)
    .filter((key) => !/^(beta\.)?kubernetes\.io\/(os|arch)$/.test(key));
}

export interface HostPort {
  /** Such as `29652/TCP`. */
  readonly port: string;
  /** The scheduler knows only of declared ports. */
  readonly isDeclared: boolean;
}

const LISTEN_FLAG =
  /^--?(?:http-endpoint|health-port|metrics-address|listen-address|bind-address)=(?:.*:)?(\d+)$/;

/** The ports that a container's arguments tell it to listen on. */
export function listenPorts({ command, args }: Container): number[] {
  return unique([...command, ...args].map((arg) => Number(LISTEN_FLAG.exec(arg)?.[1]))).filter(Boolean);
}

function probedPorts({ livenessProbe, readinessProbe, startupProbe }: Container): number[] {
  return [livenessProbe, readinessProbe, startupProbe]
    .flatMap(({ httpGet, tcpSocket, grpc }) => httpGet ?? tcpSocket ?? grpc ?? [])
    .filter(({ host, port }) => port > 0 && /^(|localhost|127\.0\.0\.1|::1)$/.test(host))
    .map(({ port }) => port);
}

export function hostPortsOf({ pod: { containers, hostNetwork } }: PodTemplate): HostPort[] {
  const declared = containers
    .flatMap(({ ports }) => ports)
    .flatMap(({ hostPort, containerPort, protocol }) => {
      const port = hostPort || (hostNetwork ? containerPort : 0);
      return port > 0 ? { port: `${port}/${protocol}`, isDeclared: true } : [];
    });
  const implied = (hostNetwork ? containers : [])
    .flatMap((one) => [...probedPorts(one), ...listenPorts(one)])
    .map((port) => ({ port: `${port}/TCP`, isDeclared: false }));
  return unique([...declared, ...implied], ({ port }) => port);
}
