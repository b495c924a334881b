import { driverOf } from '../../../charts/drivers/lookup';
import { findPath, type Path } from '../../../core/data';
import {
  canShareNode,
  hostPortsOf,
  isSpread,
  listenPorts,
  poolLabels,
  repels,
  type HostPort,
} from '../../../core/kubernetes/scheduling';
import type { Resource, WorkloadResource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';

const MOVE = 'Move the port of one of them.';

const list = (ports: readonly HostPort[]): string =>
  ports.map(({ port }) => port.replace('/TCP', '')).join(', ');

/** The Helm value that sets one of the ports, or else the values as a whole. */
function valueSetting(ports: readonly string[], { renderedBy }: Resource): Path {
  return ['values', ...(findPath(renderedBy?.values, (scalar) => ports.includes(String(scalar))) ?? [])];
}

function replicaClash(workload: WorkloadResource): Observation | [] {
  const { pod, replicas, owner } = workload;
  const ports = hostPortsOf(workload);
  const isKeptApart =
    ports.some(({ isDeclared }) => isDeclared) || repels(workload, workload) || isSpread(workload);
  if (replicas < 2 || !pod.hostNetwork || isKeptApart) return [];
  const consequence =
    ports.length > 0
      ? `Two on one host would both need port ${list(ports)}.`
      : 'If they listen on a port, two on one host will clash.';
  const driver = driverOf(workload.renderedBy);
  const hasProp = driver?.type === owner?.component?.type && driver?.props.controllerReplicas !== undefined;
  return {
    subject: workload,
    at: ['values'],
    severity: ports.length > 0 ? 'error' : 'warning',
    message: `${replicas} replicas run on the host network with nothing to keep them apart. ${consequence}`,
    hint: hasProp
      ? 'Set controllerReplicas, which adds anti-affinity.'
      : 'Add required pod anti-affinity by kubernetes.io/hostname, or run one replica.',
  };
}

/** A probe may target a sidecar's port. So within a pod, only the ports that containers are set to listen on count. */
function containerClash(subject: WorkloadResource): Observation[] {
  const port = subject.pod.containers
    .flatMap(listenPorts)
    .find((candidate, index, ports) => ports.indexOf(candidate) < index);
  if (port === undefined) return [];
  const message = `Two containers of one pod listen on port ${port}.`;
  return [{ subject, at: valueSetting([String(port)], subject), message, hint: MOVE }];
}

function pairClash(first: WorkloadResource, second: WorkloadResource): Observation | [] {
  const usedPorts = new Map(hostPortsOf(first).map(({ port, isDeclared }) => [port, isDeclared]));
  const shared = hostPortsOf(second).filter(({ port }) => usedPorts.has(port));
  // If both pods declare the port, the scheduler picks another host. It cannot when a DaemonSet runs on every host.
  const isSeparated =
    ![first.kind, second.kind].includes('DaemonSet') &&
    shared.some(({ port, isDeclared }) => isDeclared && usedPorts.get(port));
  if (shared.length === 0 || isSeparated || !canShareNode(first, second)) return [];
  const [left, right] = [poolLabels(first), poolLabels(second)];
  const mayBeDisjoint = left.some((key) => !right.includes(key)) && right.some((key) => !left.includes(key));
  const numbers = shared.map(({ port }) => port.replace(/\/.*/, ''));
  return {
    subject: second,
    at: valueSetting(numbers, second),
    severity: mayBeDisjoint ? 'warning' : 'error',
    message: `${first.target} and ${second.target} can run on one host, and both need its port ${list(shared)}.`,
    hint: MOVE,
  };
}

export const hostPortClash = defineRule('host-port-clash', 'check', {
  why: 'Two pods can land on one host and want the same port there. The scheduler sees only declared ports, not those of probes and arguments. It is a warning when no port is known, or when the pods select different nodes.',
  fix: 'Keep the pods apart with required anti-affinity, or move a port.',
  cluster({ workloads }) {
    const running = workloads.filter(({ kind, replicas }) => replicas > 0 && !kind.endsWith('Job'));
    const listening = running.filter((workload) => hostPortsOf(workload).length > 0);
    return [
      ...running.flatMap(replicaClash),
      ...running.flatMap(containerClash),
      ...listening.flatMap((second, index) =>
        listening.slice(0, index).flatMap((first) => pairClash(first, second)),
      ),
    ];
  },
});
