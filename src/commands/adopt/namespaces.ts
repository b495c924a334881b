import { isSystemNamespace } from '../../../charts/plan/namespaces';
import { mapsAt, unlessEmpty, type Data } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import type { Finding } from '../../../core/finding';
import { KINDS, POD_SECURITY } from '../../../core/kubernetes/object';
import type { WrittenResource } from '../../load/manifests/documents';
import type { ChartApplication } from './applications';
import type { ComponentParts } from './component';
import { omit, userMetadata, withoutKeepOptions } from './metadata';
import { leftInPlace } from './notes';
import { ignoredLabels, isGenerated, type OwnApplication } from './own-objects';
import { defined } from './props';
import { managesNamespace } from './sync';

/** Why Stowage does not take a namespace of the input. */
export function whyUnowned(
  resource: WrittenResource,
  charts: readonly ChartApplication[],
  facts: ClusterFacts,
): Finding | undefined {
  const { name } = resource.object.metadata;
  if (isSystemNamespace(name, facts)) return leftInPlace(resource, 'Stowage never owns a system namespace.');
  const users = charts.filter(({ release }) => release.namespace === name);
  if (users.length === 0 && !isGenerated(resource))
    return leftInPlace(resource, 'No adopted component runs in it.');
  const manager = users.find(({ application }) => managesNamespace(application.object));
  if (manager === undefined) return undefined;
  return leftInPlace(
    resource,
    `${manager.application.target} creates or labels it, so Stowage could own it only by changing that sync policy.`,
    'Keep its manifest, or replace `managed: false` with its labels and annotations.',
  );
}

/** A component, and what the cluster file says of it. */
export type Drafted = readonly [ComponentParts, Data];

function hostsCsiDriver([{ driver, release }, config]: Drafted): boolean {
  const derived = driver.chart?.clusterKinds(release.installation.values) ?? [];
  return [...derived, ...mapsAt(config, 'project.clusterResources')].some(
    ({ kind }) => kind === KINDS.csiDriver.kind,
  );
}

/** The `namespaces` of the cluster file. One that a component runs in is Stowage's without being named. */
export function namespacesConfig(
  owned: readonly WrittenResource[],
  components: readonly Drafted[],
  own: readonly OwnApplication[],
  facts: ClusterFacts,
): Data {
  const declared = owned.flatMap((resource) => {
    const { name } = resource.object.metadata;
    const users = components.filter(([{ release }]) => release.namespace === name);
    const labels = userMetadata(resource.object, 'labels');
    const isDerived = labels[POD_SECURITY] === 'privileged' && users.some(hostsCsiDriver);
    const config = defined({
      labels: unlessEmpty(isDerived ? omit(labels, POD_SECURITY) : labels),
      annotations: unlessEmpty(
        withoutKeepOptions(userMetadata(resource.object, 'annotations'), isGenerated(resource)),
      ),
      ignoreLabels: unlessEmpty(ignoredLabels(own, name)),
    });
    return users.length === 0 || unlessEmpty(config) ? [[name, config] as const] : [];
  });
  const foreign = components
    .filter(([{ ownsNamespace, release }]) => !ownsNamespace && !isSystemNamespace(release.namespace, facts))
    .map(([{ release }]) => [release.namespace, { managed: false }] as const);
  return Object.fromEntries<Data>([...declared, ...foreign]);
}
