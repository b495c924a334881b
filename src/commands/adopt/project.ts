import type { Driver } from '../../../charts/drivers/driver';
import { driverOf } from '../../../charts/drivers/lookup';
import { WAVES } from '../../../charts/objects/metadata';
import { isSystemNamespace } from '../../../charts/plan/namespaces';
import { CREATE_NAMESPACE, waveOf } from '../../../core/argocd/names';
import { permitsKind } from '../../../core/argocd/project';
import { isMap, mapAt, sameData, textAt, unique, type Data } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { KINDS, type GroupKind } from '../../../core/kubernetes/object';
import { isApplication, type Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { defined, stated, withoutBlanks } from './cluster-file';
import type { ComponentParts } from './component';
import { lacking } from './differences';
import { rightsOf } from './effective-form';
import { isGenerated } from './input';
import { leave } from './left-behind';
import { metadataConfig } from './metadata';
import type { Selection } from './selection';

function projectOf(resource: Resource): string | undefined {
  if (resource.kind === 'ApplicationSet')
    return textAt(resource.object, 'spec.template.spec.project') || 'default';
  return isApplication(resource) ? resource.project : undefined;
}

/** Why a project cannot become a component's own.  */
export function projectObjection(project: Resource, { releases, input }: Selection): Finding | undefined {
  const uses = (resource: Resource): boolean => projectOf(resource) === project.name;
  const users = unique(input.resources.filter(uses).map(({ target }) => target));
  if (!releases.some(({ application }) => uses(application)))
    return leave(project, 'has no adopted Application.');
  if (users.length > 1) return leave(project, `is shared by ${listed(users)}, so it stays \`existing\`.`);
  if (users[0] === `Application/${project.name}`) return undefined;
  return leave(project, 'has another name than its Application, so it stays `existing`.');
}

/** The `project` of a component: all that the input's project allows beyond what Stowage derives. */
export function projectConfig({ project, release, driver, facts }: ComponentParts): Data | undefined {
  if (project === undefined) return { existing: release.application.project };
  const { application, namespace, installation } = release;
  const { destination } = facts.argocd;
  const kindsOf = (one?: Driver): GroupKind[] => one?.chart?.clusterKinds(installation.values) ?? [];
  const writesNamespace =
    application.syncOptions.includes(CREATE_NAMESPACE) &&
    (!isSystemNamespace(namespace, facts) || application.managedNamespaceMetadata);
  const derived = [...(writesNamespace ? [KINDS.namespace] : []), ...kindsOf(driver)];
  // Under `helm` nothing derives what a known chart needs.
  const needed = isGenerated(project) ? [] : kindsOf(driverOf(release));
  const missing = needed.filter((kind) => !permitsKind(project, kind, '', false));

  const kinds = [...project.clusterResourceWhitelist, ...missing].map(withoutBlanks);
  const destinations = lacking(rightsOf(project).destinations, [{ ...destination, namespace }]).map(
    (entry) => {
      const { namespace: other, ...cluster } = mapAt(entry, []);
      return sameData(cluster, destination) ? { namespace: other } : entry;
    },
  );
  const { description, orphanedResources: orphans } = mapAt(project.object, 'spec');
  const config = stated({
    description: withoutBlanks(description),
    ...metadataConfig(project, isGenerated(project) && waveOf(project.object) !== WAVES.projects),
    sourceRepos: lacking(project.sourceRepos, [release.address.repo]),
    destinations,
    clusterResources: lacking(kinds, derived.map(withoutBlanks)),
  });
  if (!isMap(orphans)) return config;
  const orphanedResources = defined({
    warn: orphans.warn ?? undefined,
    ignore: withoutBlanks(orphans.ignore),
  });
  return { ...config, orphanedResources };
}
