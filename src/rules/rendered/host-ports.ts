import { driverOfType } from '../../../charts/drivers';
import type { Cluster } from '../../../core/cluster';
import { findPath, mapsAt, textAt, textsAt, unique, valueAt, type Data } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { canShareNode, isSpread, poolLabels, repels } from '../../../core/kubernetes/scheduling';
import { workloadsOf, type Workload } from '../../../core/kubernetes/workload';
import { legacyFinding } from '../legacy';

interface HostPort {
  /** Such as `29652/TCP`. */
  readonly port: string;
  /** The scheduler knows only of declared ports. */
  readonly isDeclared: boolean;
}

const LISTEN_FLAG =
  /^--?(?:http-endpoint|health-port|metrics-address|listen-address|bind-address)=(?:.*:)?(\d+)$/;

function listenPorts(container: Data): number[] {
  const args = [...textsAt(container, 'command'), ...textsAt(container, 'args')];
  return unique(args.map((arg) => Number(LISTEN_FLAG.exec(arg)?.[1]))).filter((port) => port > 0);
}

/** Ports that a container shows to listen on without declaring them. */
function impliedPorts(container: Data): number[] {
  const probes = ['livenessProbe', 'readinessProbe', 'startupProbe']
    .flatMap((probe) => ['httpGet', 'tcpSocket', 'grpc'].map((kind) => valueAt(container, [probe, kind])))
    .filter((target) => /^(|localhost|127\.0\.0\.1|::1)$/.test(textAt(target, 'host') ?? ''));
  return [...probes.map((target) => Number(valueAt(target, 'port'))), ...listenPorts(container)].filter(
    (port) => port > 0,
  );
}

function hostPortsOf({ pod }: Workload): HostPort[] {
  const containers = mapsAt(pod, 'containers');
  const declared = containers
    .flatMap((container) => mapsAt(container, 'ports'))
    .flatMap((entry) => {
      const port = Number(entry.hostPort || (pod.hostNetwork === true ? entry.containerPort : 0));
      return port > 0 ? { port: `${port}/${textAt(entry, 'protocol') ?? 'TCP'}`, isDeclared: true } : [];
    });
  const implied = pod.hostNetwork === true ? containers.flatMap(impliedPorts) : [];
  return unique(
    [...declared, ...implied.map((port) => ({ port: `${port}/TCP`, isDeclared: false }))],
    ({ port }) => port,
  );
}

const list = (ports: readonly HostPort[]): string =>
  ports.map(({ port }) => port.replace('/TCP', '')).join(', ');

function replicaClash(workload: Workload): Finding[] {
  const { resource, pod, replicas } = workload;
  const ports = hostPortsOf(workload);
  const isKeptApart =
    ports.some(({ isDeclared }) => isDeclared) || repels(workload, workload) || isSpread(workload);
  if (replicas < 2 || pod.hostNetwork !== true || isKeptApart) return [];
  const consequence =
    ports.length > 0
      ? `Two on one host would both need port ${list(ports)}.`
      : 'If they listen on a port, two on one host will clash.';
  const hasProp = driverOfType(resource.owner?.component?.type)?.props.controllerReplicas !== undefined;
  return [
    legacyFinding('host-port-clash', resource, {
      at: ['values'],
      severity: ports.length > 0 ? 'error' : 'warning',
      message: `${replicas} replicas run on the host network with nothing to keep them apart. ${consequence}`,
      hint: hasProp
        ? 'Set controllerReplicas, which adds anti-affinity.'
        : 'Add required pod anti-affinity by kubernetes.io/hostname, or run one replica.',
    }),
  ];
}

/** A probe may go to a sidecar's port, so within a pod only what containers are told to listen on counts. */
function containerClash({ resource, pod }: Workload): Finding[] {
  const port = mapsAt(pod, 'containers')
    .flatMap(listenPorts)
    .find((one, index, all) => all.indexOf(one) < index);
  if (port === undefined) return [];
  const at = [
    'values',
    ...(findPath(resource.renderedBy?.values, (scalar) => String(scalar) === String(port)) ?? []),
  ];
  return [
    legacyFinding('host-port-clash', resource, {
      at,
      message: `Two containers of one pod listen on port ${port}.`,
      hint: 'Move the port of one of them.',
    }),
  ];
}

function pairClash(first: Workload, second: Workload): Finding[] {
  const isEverywhere = [first, second].some(({ resource }) => resource.object.kind === 'DaemonSet');
  const others = hostPortsOf(first);
  // Where both declare the port the scheduler finds another host, unless a DaemonSet has them all.
  const clashes = (one: HostPort): boolean =>
    others.some((other) => other.port === one.port && (isEverywhere || !one.isDeclared || !other.isDeclared));
  const shared = hostPortsOf(second).filter(clashes);
  const isSeparated =
    !isEverywhere &&
    hostPortsOf(second).some(
      (one) => one.isDeclared && others.some((other) => other.isDeclared && other.port === one.port),
    );
  if (shared.length === 0 || isSeparated || !canShareNode(first, second)) return [];
  const setsPort = (scalar: unknown): boolean =>
    shared.some(({ port }) => port.startsWith(`${String(scalar)}/`));
  const [left, right] = [poolLabels(first), poolLabels(second)];
  const mayBeDisjoint = left.some((key) => !right.includes(key)) && right.some((key) => !left.includes(key));
  return [
    legacyFinding('host-port-clash', second.resource, {
      at: ['values', ...(findPath(second.resource.renderedBy?.values, setsPort) ?? [])],
      severity: mayBeDisjoint ? 'warning' : 'error',
      message: `${first.resource.target} and ${second.resource.target} can run on one host, and both need its port ${list(shared)}.`,
      hint: 'Move the port of one of them.',
    }),
  ];
}

export function hostPortClashes({ resources }: Cluster): Finding[] {
  const running = workloadsOf(resources).filter(
    ({ resource, replicas }) => replicas > 0 && !resource.object.kind.endsWith('Job'),
  );
  const listening = running.filter((workload) => hostPortsOf(workload).length > 0);
  return [
    ...running.flatMap(replicaClash),
    ...running.flatMap(containerClash),
    ...listening.flatMap((second, index) =>
      listening.slice(0, index).flatMap((first) => pairClash(first, second)),
    ),
  ];
}
