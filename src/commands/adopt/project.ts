import type { Driver } from '../../../charts/drivers/driver';
import { driverOf } from '../../../charts/drivers/lookup';
import { WAVES } from '../../../charts/objects/waves';
import { isSystemNamespace } from '../../../charts/plan/namespaces';
import { SYNC_WAVE } from '../../../core/argocd/names';
import { asProject, permitsKind } from '../../../core/argocd/project';
import { isMap, mapAt, sameData, textAt, unlessEmpty, valueAt, type Data } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import { KINDS, type KubeObject } from '../../../core/kubernetes/object';
import { listed } from '../../../core/text';
import type { WrittenResource } from '../../load/manifests/documents';
import type { ChartApplication } from './applications';
import { lacking } from './differences';
import { omit, userMetadata } from './metadata';
import { isGenerated } from './own-objects';
import { defined, withoutBlanks } from './props';
import { CREATE_NAMESPACE, effectivePolicy } from './sync';
import { projectList } from './views';

export function projectNameOf(application: KubeObject): string {
  return (
    textAt(application, 'spec.project') || textAt(application, 'spec.template.spec.project') || 'default'
  );
}

/** Why a project cannot become a component's own. `everything` is the whole input, adopted or not. */
export function whyShared(
  { object: { metadata } }: WrittenResource,
  charts: readonly ChartApplication[],
  everything: readonly WrittenResource[],
): string | undefined {
  const uses = ({ object }: WrittenResource): boolean =>
    object.kind.startsWith('Application') && projectNameOf(object) === metadata.name;
  const users = [...new Set(everything.filter(uses).map(({ target }) => target))];
  if (!charts.some(({ application }) => uses(application))) return 'No adopted Application is in it.';
  if (users.length > 1) return `It is shared by ${listed(users)}, so it stays \`existing\`.`;
  if (users[0] === `Application/${metadata.name}`) return undefined;
  return "A generated project has its Application's name and this one has another, so it stays `existing`.";
}

/** The `project` of a component: all that the input's project allows beyond what Stowage derives. */
export function projectConfig(
  project: WrittenResource,
  { application, release }: ChartApplication,
  driver: Driver,
  facts: ClusterFacts,
): Data | undefined {
  const { object } = project;
  const { destination } = facts.argocd;
  const { values } = release.installation;
  const { options, managedNamespaceMetadata } = effectivePolicy(application.object);
  const writesNamespace =
    options.includes(CREATE_NAMESPACE) &&
    (!isSystemNamespace(release.namespace, facts) || managedNamespaceMetadata);
  const derived = [
    ...(writesNamespace ? [KINDS.namespace] : []),
    ...(driver.chart?.clusterKinds(values) ?? []),
  ];
  // Under `helm` nothing derives what a known chart needs.
  const needed = (isGenerated(project) ? [] : (driverOf(release)?.chart?.clusterKinds(values) ?? [])).filter(
    (kind) => !permitsKind(asProject(object), kind, '', false),
  );
  const kinds = [...projectList(object, 'clusterResourceWhitelist'), ...needed.map(withoutBlanks)];
  const destinations = lacking(projectList(object, 'destinations'), [
    { ...destination, namespace: release.namespace },
  ]);
  const annotations = userMetadata(object, 'annotations');
  const keepsWave = isGenerated(project) && annotations[SYNC_WAVE] !== String(WAVES.projects);
  const orphans = valueAt(object, 'spec.orphanedResources');
  return unlessEmpty(
    defined({
      description: textAt(object, 'spec.description') || undefined,
      labels: unlessEmpty(userMetadata(object, 'labels')),
      annotations: unlessEmpty(keepsWave ? annotations : omit(annotations, SYNC_WAVE)),
      sourceRepos: unlessEmpty(lacking(projectList(object, 'sourceRepos'), [release.address.repo])),
      destinations: unlessEmpty(
        destinations.map((entry) => {
          const { namespace, ...cluster } = mapAt(entry, []);
          return sameData(cluster, destination) ? { namespace } : entry;
        }),
      ),
      clusterResources: unlessEmpty(lacking(kinds, derived.map(withoutBlanks))),
      orphanedResources: isMap(orphans)
        ? defined({ warn: orphans.warn ?? undefined, ignore: withoutBlanks(orphans.ignore) })
        : undefined,
    }),
  );
}
