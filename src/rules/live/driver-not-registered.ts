import { unchecked, type Unchecked } from '../../../core/finding';
import { admits, type KubeNode } from '../../../core/kubernetes/scheduling';
import type { Workload } from '../../../core/kubernetes/workload';
import type { LiveCluster } from '../../../core/model/live-cluster';
import type { Observation, Rule } from '../../../core/model/rule';
import { count, listed } from '../../../core/text';

/** Without a DaemonSet to go by, a driver is expected wherever an ordinary Linux pod may run. */
function isExpectedOn(node: KubeNode, daemons: readonly Workload[]): boolean {
  if (daemons.length > 0) return daemons.some((daemon) => admits(node, daemon));
  return node.taints.length === 0 && node.labels['kubernetes.io/os'] !== 'windows';
}

function unregisteredDrivers({
  desired,
  drivers,
  workloads,
  nodes,
}: LiveCluster): (Observation | Unchecked)[] {
  return drivers.flatMap(({ name, subject, release, isCsi, registeredOn }): Observation | Unchecked | [] => {
    const daemons = (release && workloads.get(release))?.filter(({ kind }) => kind === 'DaemonSet') ?? [];
    const expected = nodes.filter((node) => node.isReady && isExpectedOn(node, daemons));
    const lacking = expected.map((node) => node.name).filter((node) => !registeredOn.has(node));
    if (!isCsi && !nodes.some((node) => registeredOn.has(node.name)))
      return unchecked(
        subject,
        `Driver registration: nothing in the cluster says that ${name} is a CSI driver.`,
      );
    if (expected.length === 0)
      return unchecked(subject, `Driver registration: there is no ready node that ${name} may run on.`);
    if (lacking.length === 0) return [];
    return {
      subject,
      message: `${name} is not registered on ${lacking.length} of ${count(expected.length, 'node')}: ${listed(lacking)}.`,
      hint:
        lacking.length === expected.length && daemons.length > 0
          ? `If its pods run, check kubeletDir, which is ${desired.facts.kubeletDir}.`
          : "Look at the driver's pods on these nodes.",
    };
  });
}

export const driverNotRegistered: Rule = {
  id: 'driver-not-registered',
  stage: 'status',
  severity: 'error',
  why: 'A node that should run the CSI driver has not registered it. No pod there can mount its volumes.',
  fix: "Look at the driver's pod on that node. If every node is affected, check `kubeletDir`.",
  live: unregisteredDrivers,
};
