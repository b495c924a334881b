/* A tool is assumed to run if Git does not show it. So only a comparison can tell that a change uninstalls it. */
import { cached } from '../../../core/data';
import { fate } from '../../../core/fate';
import { isDestroyed } from '../../../core/fate/outcome';
import type { Subject } from '../../../core/finding';
import { parseImage } from '../../../core/kubernetes/image';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { Resource, WorkloadResource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { afterLast } from '../../../core/text';
import { chartsOfGroup } from '../../../systems/custom-resources';
import { isOperatorOf } from '../data/data-at-risk';
import type { DeclaredBackup } from '../data/protections';

export interface Uninstallation {
  /** The release, or else the workload, that leaves Git. */
  readonly subject: Subject;
  readonly isDeleted: boolean;
}

export function releasesServing(resource: Resource, { releases }: Cluster): Release[] {
  return releases.filter(
    (release) =>
      isOperatorOf(release, resource) ||
      isOperatorOf({ ...release, chartName: release.knownChart ?? '' }, resource),
  );
}

/** The controllers that were looked for, by tool and API group. A cluster may have a backup for each workload. */
const knownControllers = once<Cluster, Map<string, WorkloadResource[]>>(() => new Map());

/** The releases and the workloads in Git that run the tool. */
export function installersOf({ subject, tool }: DeclaredBackup, cluster: Cluster): (Release | Resource)[] {
  // A controller's image is usually named as its chart is.
  const { group } = groupKindOf(subject.object);
  const names = chartsOfGroup(group);
  const isController = (workload: WorkloadResource): boolean =>
    workload.kind === 'Deployment' &&
    (tool.isPart(workload) ||
      workload.containers.some(({ image }) => names.includes(afterLast(parseImage(image).repository, '/'))));
  const controllers = cached(knownControllers(cluster), `${tool.name} ${group}`, () =>
    cluster.workloads.filter(isController),
  );
  return [...releasesServing(subject, cluster), ...controllers];
}

/** A chart that was not rendered is taken to have a Deployment without any guard. */
function isDeleted(installer: Release | Resource, comparison: Comparison): boolean {
  if ('object' in installer) return isDestroyed(comparison.fateOf(comparison.pairOf(installer)));
  const { application, namespace, releaseName: name } = installer;
  const owner = comparison.before.applications.find(({ object }) => object === application.object);
  const object = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name } };
  return isDestroyed(fate({ before: { object, namespace, owner } }, comparison.transition));
}

function findUninstallation(backup: DeclaredBackup, comparison: Comparison): Uninstallation | undefined {
  const { before, after } = comparison;
  const lookups = [
    (cluster: Cluster) => installersOf(backup, cluster),
    ...(backup.uses ?? []).map((resource) => (cluster: Cluster) => releasesServing(resource, cluster)),
  ];
  const [subject] =
    lookups.find((lookUp) => lookUp(before).length > 0 && lookUp(after).length === 0)?.(before) ?? [];
  if (!subject) return undefined;
  // The same workloads may now come from plain manifests, or from a chart of another name.
  const workloads = before.workloads.filter(({ renderedBy }) => renderedBy === subject);
  if (workloads.some((workload) => comparison.pairOf(workload).after)) return undefined;
  return { subject, isDeleted: isDeleted(subject, comparison) };
}

export const uninstallationsIn = once((comparison: Comparison) =>
  once((backup: DeclaredBackup) => findUninstallation(backup, comparison)),
);
