import { isSystemNamespace } from '../../../charts/plan/namespaces';
import { mapsAt, textsAt, type Data } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { KINDS, POD_SECURITY } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/model/resource';
import { omit, stated } from './cluster-file';
import type { ComponentParts } from './component';
import { isGenerated } from './input';
import { leave } from './left-behind';
import { ownAnnotations, userMetadata } from './metadata';
import { projectConfig } from './project';
import type { Selection } from './selection';
import { CREATE_NAMESPACE } from '../../../core/argocd/names';

/** Why Stowage does not take a namespace of the input.  */
export function namespaceObjection(resource: Resource, { releases, facts }: Selection): Finding | undefined {
  if (isSystemNamespace(resource.name, facts))
    return leave(resource, 'is a system namespace, which Stowage never owns.');
  const users = releases.flatMap(({ namespace, application }) =>
    namespace === resource.name ? application : [],
  );
  if (users.length === 0 && !isGenerated(resource)) return leave(resource, 'holds no adopted component.');
  const manager = users.find(
    (app) => app.syncOptions.includes(CREATE_NAMESPACE) || app.managedNamespaceMetadata,
  );
  const hint = 'Keep its manifest, or replace `managed: false` with its labels and annotations.';
  return manager && leave(resource, `is created or labelled by the sync policy of ${manager.target}.`, hint);
}

/** The `ignoreLabels` of a namespace, which `storage-namespaces` holds as JSON pointers. */
function ignoredLabels({ stowageApplications }: Selection, namespace: string): string[] {
  const application = stowageApplications.find(({ role }) => role === 'namespaces');
  return mapsAt(application?.object, 'spec.ignoreDifferences')
    .filter(({ name }) => name === namespace)
    .flatMap((entry) => textsAt(entry, 'jsonPointers'))
    .map((pointer) => pointer.replace('/metadata/labels/', '').replaceAll('~1', '/').replaceAll('~0', '~'));
}

function runsCsiDriver(parts: ComponentParts): boolean {
  const derived = parts.driver.chart?.clusterKinds(parts.release.installation.values) ?? [];
  const added = mapsAt(projectConfig(parts), 'clusterResources');
  return [...derived, ...added].some(({ kind }) => kind === KINDS.csiDriver.kind);
}

/** The `namespaces` of the cluster file. One that a component runs in is Stowage's without being named. */
export function namespacesConfig(
  owned: Resource[],
  components: ComponentParts[],
  selection: Selection,
): Data {
  const declared = owned.flatMap((resource) => {
    const { name, object } = resource;
    const users = components.filter(({ release }) => release.namespace === name);
    const { labels } = userMetadata(object);
    const isDerived = labels[POD_SECURITY] === 'privileged' && users.some(runsCsiDriver);
    const config = stated({
      labels: isDerived ? omit(labels, POD_SECURITY) : labels,
      annotations: ownAnnotations(resource),
      ignoreLabels: ignoredLabels(selection, name),
    });
    return users.length === 0 || config ? [[name, config ?? {}] as const] : [];
  });
  const foreign = components
    .filter(
      ({ ownsNamespace, release, facts }) => !ownsNamespace && !isSystemNamespace(release.namespace, facts),
    )
    .map(({ release }) => [release.namespace, { managed: false }] as const);
  return Object.fromEntries<Data>([...declared, ...foreign]);
}
