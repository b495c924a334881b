import { unchecked, type Unchecked } from '../../../core/finding';
import { admits, roomFor, type KubeNode } from '../../../core/kubernetes/scheduling';
import type { LiveWorkload } from '../../../core/model/live-cluster';
import type { Release } from '../../../core/model/release';
import type { Observation, Rule } from '../../../core/model/rule';
import { count } from '../../../core/text';

function crowdedControllers(
  release: Release,
  workloads: readonly LiveWorkload[],
  nodes: readonly KubeNode[],
): (Observation | Unchecked)[] {
  if (workloads.length === 0)
    return [
      unchecked(release, `Controller replicas: ${release.namespace} has no workload of this Application.`),
    ];
  return workloads.flatMap((workload) => {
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

export const tooFewNodes: Rule = {
  id: 'too-few-nodes',
  stage: 'status',
  severity: 'error',
  why: 'A controller has more replicas than there are nodes for it, so some never run. It is a warning when the replicas can share a node.',
  fix: 'Lower the replicas, add nodes, or loosen the selector, affinity or tolerations.',
  live: ({ workloads, nodes }) =>
    [...workloads].flatMap(([release, all]) => crowdedControllers(release, all, nodes)),
};
