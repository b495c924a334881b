import { belongsTo } from '../../../core/argocd/tracking';
import { mapAt, unique, valueAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/release';
import { count } from '../../../core/text';
import { WORKLOADS } from '../../load/live/kinds';
import { legacyFinding } from '../../rules/legacy';
import { admits, roomFor, type NodeFacts } from './scheduling';
import { FORBIDDEN, whole, type Survey } from './survey';

/** What each release runs. A release is absent when its workloads may not be listed. */
export type Workloads = ReadonlyMap<Release, readonly KubeObject[]>;

export async function readWorkloads(survey: Survey): Promise<Workloads> {
  const { desired, clusters } = survey;
  const workloads = new Map<Release, KubeObject[]>();
  for (const namespace of unique(desired.releases.map((release) => release.namespace))) {
    const listing = Promise.all(WORKLOADS.map((kind) => clusters.destination.list(kind, whole, namespace)));
    for (const release of desired.releases.filter((one) => one.namespace === namespace)) {
      const all = await survey.read(release, 'Controller replicas and driver registration', listing);
      const { name } = release.application.object.metadata;
      if (all !== FORBIDDEN)
        workloads.set(
          release,
          all.flat().filter((one) => belongsTo(one, name, release.releaseName)),
        );
    }
  }
  return workloads;
}

export function checkReplicas(survey: Survey, workloads: Workloads, nodes: readonly NodeFacts[]): void {
  for (const [release, all] of workloads) {
    if (all.length === 0)
      survey.skip(release, `Controller replicas: ${release.namespace} has no workload of this Application.`);
    for (const controller of all.filter(({ kind }) => kind !== 'DaemonSet')) {
      const template = mapAt(controller, 'spec.template');
      const replicas = Number(valueAt(controller, 'spec.replicas') ?? 1);
      const eligible = nodes.filter((node) => node.isReady && !node.isCordoned && admits(node, template));
      const room = roomFor(template, eligible);
      if (replicas <= Math.min(room, eligible.length)) continue;
      const outcome = replicas > room ? `, with room for ${room}` : ', so they share one';
      survey.findings.push(
        legacyFinding('too-few-nodes', release, {
          at: ['controllerReplicas'],
          severity: replicas > room ? 'error' : 'warning',
          message: `${controller.kind} ${controller.metadata.name} has ${count(replicas, 'replica')} and ${count(eligible.length, 'eligible node')} of ${nodes.length}${outcome}.`,
          hint: 'Lower the replicas, add or uncordon nodes, or loosen the selector, affinity or tolerations.',
        }),
      );
    }
  }
}
