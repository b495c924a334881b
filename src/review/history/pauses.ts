import { identityOf } from '../../../core/fate/transition';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, isWorkload, type Resource } from '../../../core/model/resource';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { History } from './history';

/* People stop a StatefulSet or an automated sync for a while. What it was before tells whether it may start again. */

/** The StatefulSet when it last had replicas, in whichever namespace that was. */
async function lastRunning(
  set: Resource,
  node: ApplicationNode,
  history: History,
): Promise<Resource | undefined> {
  for await (const state of history.statesOf(node)) {
    if (state.state !== 'rendered') continue;
    const namesakes = state.objects.filter(({ target }) => target === set.target);
    const version = namesakes.find((other) => identityOf(other) === identityOf(set)) ?? namesakes[0];
    if (!version || asStatefulSet(version.object)?.replicas !== 0) return version;
  }
  return undefined;
}

/** The Application before the last commit that touched its automated sync. Only that one state is loaded. */
async function lastAutomated(node: ApplicationNode, history: History): Promise<Resource | undefined> {
  const log = await history.log;
  const file = history.fileOf(node.resource);
  const editing = log.commits.filter(({ files }) => files.includes(file));
  const [pause] = await log.changing('automated|enabled', editing, [file]);
  const state = pause && (await history.stateBefore(pause, node));
  return state?.node?.resource;
}

/** For each StatefulSet with claims and each pruning Application that the change starts again, its version before the pause. */
export async function versionsBeforePause(
  comparison: Comparison,
  nodes: readonly ApplicationNode[],
  history: History,
): Promise<Map<Resource, Resource>> {
  const nodeOf = (application: Resource | undefined): ApplicationNode | undefined =>
    nodes.find(({ resource }) => resource.object === application?.object);
  const versions = new Map<Resource, Resource>();
  for (const { before, after } of comparison.inBoth(isWorkload)) {
    const starts = before.replicas === 0 && after.replicas !== 0 && asStatefulSet(before.object)?.hasClaims;
    const node = starts ? nodeOf(before.owner) : undefined;
    const version = node && (await lastRunning(before, node, history));
    if (version) versions.set(before, version);
  }
  for (const { before, after } of comparison.inBoth(isApplication)) {
    const node = !before.automated && after.automated?.prune ? nodeOf(before) : undefined;
    const version = node && (await lastAutomated(node, history));
    if (version) versions.set(before, version);
  }
  return versions;
}
