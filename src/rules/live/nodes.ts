import { unchecked, type Unchecked } from '../../../core/finding';
import { admits, roomFor, type KubeNode } from '../../../core/kubernetes/scheduling';
import type { Workload } from '../../../core/kubernetes/workload';
import type { LiveCluster, LiveDriver } from '../../../core/model/live-cluster';
import type { Release } from '../../../core/model/release';
import { defineRule, type Observation } from '../../../core/model/rule';
import { count, listed } from '../../../core/text';

/** If no DaemonSet is known, a driver is expected on every node where an ordinary Linux pod may run. */
function isExpectedOn(node: KubeNode, daemonSets: readonly Workload[]): boolean {
  if (daemonSets.length > 0) return daemonSets.some((daemonSet) => admits(node, daemonSet));
  return node.taints.length === 0 && node.labels['kubernetes.io/os'] !== 'windows';
}

function checkRegistration(driver: LiveDriver, live: LiveCluster): Observation | Unchecked | [] {
  const { name, subject, release, isCsi, registeredOn } = driver;
  const notChecked = (reason: string): Unchecked => unchecked(subject, `Driver registration: ${reason}`);
  if (!isCsi && !live.nodes.some((node) => registeredOn.has(node.name)))
    return notChecked(`nothing in the cluster says that ${name} is a CSI driver.`);
  const daemonSets =
    (release && live.workloads.get(release))?.filter(({ kind }) => kind === 'DaemonSet') ?? [];
  const expected = live.nodes.filter((node) => node.isReady && isExpectedOn(node, daemonSets));
  if (expected.length === 0) return notChecked(`there is no ready node that ${name} may run on.`);
  const lacking = expected.map((node) => node.name).filter((node) => !registeredOn.has(node));
  if (lacking.length === 0) return [];
  const message = `${name} is not registered on ${lacking.length} of ${count(expected.length, 'node')}: ${listed(lacking)}.`;
  const hint =
    lacking.length === expected.length && daemonSets.length > 0
      ? `If its pods run, check kubeletDir, which is ${live.desired.facts.kubeletDir}.`
      : "Look at the driver's pods on these nodes.";
  return { subject, message, hint };
}

function checkReplicas(release: Release, { workloads, nodes }: LiveCluster): (Observation | Unchecked)[] {
  const ofRelease = workloads.get(release) ?? [];
  const reason = `Controller replicas: ${release.namespace} has no workload of this Application.`;
  if (ofRelease.length === 0) return [unchecked(release, reason)];
  return ofRelease.flatMap((workload) => {
    const { kind, name, replicas } = workload;
    const eligible = nodes.filter((node) => node.isReady && !node.isCordoned && admits(node, workload));
    const room = roomFor(workload, eligible);
    if (kind === 'DaemonSet' || replicas <= Math.min(room, eligible.length)) return [];
    const outcome = replicas > room ? `with room for ${room}` : 'so they share one';
    return {
      subject: release,
      at: ['controllerReplicas'],
      severity: replicas > room ? 'error' : 'warning',
      message: `${kind} ${name} has ${count(replicas, 'replica')} and ${count(eligible.length, 'eligible node')} of ${nodes.length}, ${outcome}.`,
      hint: 'Lower the replicas, add or uncordon nodes, or loosen the selector, affinity or tolerations.',
    };
  });
}

export const driverNotRegistered = defineRule('driver-not-registered', 'status', {
  why: 'A node that should run the CSI driver has not registered it. No pod there can mount its volumes.',
  fix: "Look at the driver's pod on that node. If every node is affected, check `kubeletDir`.",
  live: (live) => live.drivers.flatMap((driver) => checkRegistration(driver, live)),
});

export const tooFewNodes = defineRule('too-few-nodes', 'status', {
  why: 'A controller has more replicas than there are nodes for it, so some never run. It is a warning when the replicas can share a node.',
  fix: 'Lower the replicas, add nodes, or loosen the selector, affinity or tolerations.',
  live: (live) => [...live.workloads.keys()].flatMap((release) => checkReplicas(release, live)),
});
