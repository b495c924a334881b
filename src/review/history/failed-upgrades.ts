import { sameData, valueAt } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import { isFinding, type Waiver } from '../../../core/finding';
import { matchesGlob } from '../../../core/glob';
import { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import type { ApplicationNode } from '../../load/sources/application-node';
import { judgeChange } from '../../rules/judge';
import { versionStep } from '../../rules/versions/version-step';
import type { History } from './history';
import { withVersions, type Version } from './versions';

/*
 * A database refuses to start on data that it cannot upgrade, so the data stays at the old version. The way out is to
 * go back to that version, which looks like a downgrade.
 */

const containersOf = (resource?: Resource): readonly { name: string; image: string }[] =>
  resource && isWorkload(resource) ? resource.containers : [];

const imagesOf = (resource: Resource | undefined, names: readonly string[]): (string | undefined)[] =>
  names.map((name) => containersOf(resource).find((container) => container.name === name)?.image);

/** The names of the containers that get another image. A sidecar may have been updated since the upgrade, and stay so. */
const retagged = (before: Resource, after: Resource): string[] =>
  containersOf(after)
    .filter(({ name, image }) => imagesOf(before, [name])[0] !== image)
    .map(({ name }) => name);

const volumesOf = (resource?: Resource): unknown =>
  resource &&
  isWorkload(resource) && [valueAt(resource.object, 'spec.volumeClaimTemplates'), resource.pod.volumes];

const blockedTargets = (comparison: Comparison): string[] =>
  judgeChange(comparison, [versionStep])
    .filter(isFinding)
    .flatMap(({ severity, target }) => (severity === 'error' ? target : []));

/** The last version of a workload in which these containers had other images than they have at the base. */
async function versionBeforeUpgrade(
  workload: Resource,
  containers: readonly string[],
  node: ApplicationNode,
  history: History,
): Promise<Version | undefined> {
  for await (const state of history.statesOf(node)) {
    if (state.state !== 'rendered') continue;
    const resource = state.objects.find((object) => identityOf(object) === identityOf(workload));
    if (!sameData(imagesOf(resource, containers), imagesOf(workload, containers)))
      return resource && { commit: state.commit, resource };
  }
  return undefined;
}

/**
 * The workloads that the change takes back from a version which their data could not follow, each with the version that it
 * had before. A waiver for the upgrade shows that someone has migrated the data, so that does not count.
 */
export async function failedUpgrades(
  comparison: Comparison,
  nodes: readonly ApplicationNode[],
  waivers: readonly Waiver[],
  history: History,
): Promise<{ workload: Resource; version: Version }[]> {
  const changed = comparison
    .inBoth(isWorkload)
    .filter(({ before, after }) => retagged(before, after).length > 0);
  const blocked = changed.length > 0 ? blockedTargets(comparison) : [];
  const failed: { workload: Resource; version: Version }[] = [];
  for (const { before, after } of changed.filter((pair) => blocked.includes(pair.after.target))) {
    const isWaived = waivers.some(
      ({ rule, target }) => rule === versionStep.id && matchesGlob(target, after.target),
    );
    const node = nodes.find(({ resource }) => resource.object === before.owner?.object);
    const containers = retagged(before, after);
    const version =
      node && !isWaived ? await versionBeforeUpgrade(before, containers, node, history) : undefined;
    if (!version || !sameData(imagesOf(version.resource, containers), imagesOf(after, containers))) continue;
    // With other volumes, the new version may have data of its own.
    if (!sameData(volumesOf(version.resource), volumesOf(before))) continue;
    const earlier = withVersions(comparison.before, new Map([[identityOf(before), version]]));
    if (blockedTargets(new Comparison(earlier, comparison.before)).includes(before.target))
      failed.push({ workload: after, version });
  }
  return failed;
}
