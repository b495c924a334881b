import type { Driver } from '../../../charts/drivers/driver';
import { helm } from '../../../charts/drivers/generic';
import { allProvidedBy, driverOf } from '../../../charts/drivers/lookup';
import {
  IMPLIED_CONTROLLER_VERSION,
  isSnapshotController,
  snapshotController,
} from '../../../charts/drivers/snapshot-controller';
import { isSystemNamespace } from '../../../charts/plan/namespaces';
import { CREATE_NAMESPACE, waveOf } from '../../../core/argocd/names';
import {
  compareText,
  groupBy,
  mapsAt,
  sameData,
  textAt,
  textsAt,
  unique,
  valueAt,
  withValue,
  type Data,
} from '../../../core/data';
import type { Finding, Subject } from '../../../core/finding';
import { KINDS, POD_SECURITY, SNAPSHOT_API } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/model/release';
import { isApplication, isClass, isProject, type Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { annotationsConfig, classesConfig, placeClass, type ClassHomes } from './classes';
import { compact, omit } from './cluster-file';
import { componentConfig, projectConfig, type ComponentParts } from './component';
import { userMetadata } from './effective-form';
import { sentenceAbout, leave, report } from './findings';
import { isGenerated } from './input';
import { Candidates, type Selection } from './select';

/** What the proofs of earlier drafts have ruled out, by `Kind/name`. */
export interface RuledOut {
  readonly objects: Map<string, Finding>;
  /** The Applications that have to be `type: helm`, with the reasons. */
  readonly typedForms: Map<string, readonly string[]>;
}

/** One attempt at the cluster file. */
export interface Draft {
  /** Holds `namespaces`, `components`, and `apiVersions` if the components need it. */
  readonly config: Data;
  readonly components: readonly ComponentParts[];
  /** The objects that the file has to generate. */
  readonly adopted: readonly Resource[];
  readonly findings: readonly Finding[];
}

function projectOf(resource: Resource): string | undefined {
  if (resource.kind === 'ApplicationSet')
    return textAt(resource.object, 'spec.template.spec.project') || 'default';
  return isApplication(resource) ? resource.project : undefined;
}

function checkProject(project: Resource, { releases, input }: Selection): Finding | undefined {
  const uses = (resource: Resource): boolean => projectOf(resource) === project.name;
  const users = unique(input.resources.filter(uses).map(({ target }) => target));
  if (!releases.some(({ application }) => uses(application)))
    return leave(project, 'has no adopted Application.');
  if (users.length > 1) return leave(project, `is shared by ${listed(users)}, so it stays \`existing\`.`);
  if (users[0] === `Application/${project.name}`) return undefined;
  return leave(project, 'has another name than its Application, so it stays `existing`.');
}

function checkNamespace(resource: Resource, { releases, facts }: Selection): Finding | undefined {
  if (isSystemNamespace(resource.name, facts))
    return leave(resource, 'is a system namespace, which Stowage never owns.');
  const users = releases.filter(({ namespace }) => namespace === resource.name);
  if (users.length === 0 && !isGenerated(resource)) return leave(resource, 'holds no adopted component.');
  const manager = users.find(
    ({ application }) =>
      application.syncOptions.includes(CREATE_NAMESPACE) || application.managedNamespaceMetadata,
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

/** The `namespaces` of the cluster file. Stowage owns the namespace of a component even if the file does not list it. */
function namespacesConfig(owned: Resource[], components: ComponentParts[], selection: Selection): Data {
  const entries = new Map<string, Data>();
  for (const resource of owned) {
    const users = components.filter(({ release }) => release.namespace === resource.name);
    const { labels } = userMetadata(resource.object);
    const isDerived = labels[POD_SECURITY] === 'privileged' && users.some(runsCsiDriver);
    const config = compact({
      labels: isDerived ? omit(labels, POD_SECURITY) : labels,
      annotations: annotationsConfig(resource),
      ignoreLabels: ignoredLabels(selection, resource.name),
    });
    if (users.length === 0 || config) entries.set(resource.name, config ?? {});
  }
  for (const { ownsNamespace, release, facts } of components)
    if (!ownsNamespace && !isSystemNamespace(release.namespace, facts))
      entries.set(release.namespace, { managed: false });
  return Object.fromEntries(entries);
}

/** Turns sync waves into `dependsOn`: each component waits for the components of the previous wave. */
function orderOf(releases: readonly Release[], prefix: string): Map<Resource, Partial<ComponentParts>> {
  const waves = groupBy(releases, ({ application }) => waveOf(application.object));
  const order = new Map<Resource, Partial<ComponentParts>>();
  const stages: string[][] = [];
  for (const [wave, members] of [...waves].sort(([a], [b]) => a - b)) {
    const awaited: string[] = [];
    for (const { application } of members) {
      const keepsWave = isGenerated(application) && wave !== stages.length;
      order.set(application, { keepsWave, dependsOn: keepsWave ? [] : stages.at(-1) });
      // Nothing can wait for a component that is synced by hand.
      if (!keepsWave && application.automated) awaited.push(application.name.slice(prefix.length));
    }
    if (awaited.length > 0) stages.push(awaited);
  }
  return order;
}

/**
 * `snapshots` adds a snapshot controller unless the cluster has one. Adoption must neither add a controller nor duplicate
 * the existing controller.
 */
function withSameController(config: Data, parts: readonly ComponentParts[], { facts }: Selection): Data {
  const paths = parts
    .map(({ name }) => ['components', name, 'snapshots'])
    .filter((at) => valueAt(config, at));
  if (paths.length === 0 || facts.hasSnapshotController) return config;
  const runsController = ({ chartName, installation }: Release, driver?: Driver): boolean =>
    isSnapshotController(driver, chartName, installation.values);
  const controllers = parts.filter(({ release }) => runsController(release, driverOf(release)));
  // A cluster with a snapshot class serves its API, whoever installed that.
  if (controllers.length === 0) return { ...config, apiVersions: [...facts.apiVersions, SNAPSHOT_API] };
  const implied = { type: snapshotController.type, version: IMPLIED_CONTROLLER_VERSION };
  if (controllers.length === 1 && sameData(valueAt(config, ['components', implied.type]), implied))
    return withValue(config, ['components', implied.type], undefined);
  if (controllers.some(({ release, driver }) => runsController(release, driver))) return config;
  // Under `type: helm`, Stowage does not notice a controller inside a driver's chart.
  return paths.reduce((rest, at) => withValue(rest, [...at, 'controller'], false), config);
}

function helmNotice(release: Release, { type }: Driver, reasons?: readonly string[]): Finding {
  const why = reasons?.join('; ') ?? 'it could not hold a class with another provisioner';
  const message = sentenceAbout(release, `is \`type: helm\`, because as ${type}: ${why}.`);
  const hint = 'Nothing to do: it renders as before.';
  return report('adopted-as-helm', release.application, { message, hint });
}

export function draftCluster(selected: Selection, ruledOut: RuledOut): Draft {
  const { facts, stowageApplications } = selected;

  const remains = ({ target }: Subject): boolean => !ruledOut.objects.has(target);
  const releases = selected.releases.filter(remains).sort((a, b) => compareText(a.target, b.target));
  const selection = { ...selected, releases };
  const candidates = new Candidates(selected.others.filter(remains));
  candidates.exclude((resource) => isProject(resource) && checkProject(resource, selection));
  candidates.exclude((resource) => resource.kind === 'Namespace' && checkNamespace(resource, selection));

  const homes: ClassHomes = new Map();
  candidates.exclude((resource) => isClass(resource) && placeClass(resource, homes, selection));

  const { resources } = candidates;
  const namespaces = resources.filter(({ kind }) => kind === 'Namespace');
  // The root got PruneLast in the release of Stowage that made `refresh` the default.
  const root = stowageApplications.find(({ role }) => role === 'root');
  const isOutdated = root !== undefined && !root.syncOptions.includes('PruneLast=true');
  const order = orderOf(releases, facts.argocd.namePrefix);
  const notices: Finding[] = [];
  const components = releases.map((release): ComponentParts => {
    const classes = homes.get(release) ?? [];
    const { application, target } = release;
    const known = driverOf(release);
    const reasons = ruledOut.typedForms.get(target);
    const runsAll = classes.every(({ provisioner }) => allProvidedBy(release).includes(provisioner));
    // The typed form must not add a companion Application that does not run today.
    const [, companion] = known?.companion?.('', { type: '', version: release.revision }) ?? [];
    const hasCompanion = !companion || releases.some((other) => driverOf(other)?.type === companion.type);
    const isTyped = known && runsAll && hasCompanion && !reasons;
    if (known && !isTyped) notices.push(helmNotice(release, known, reasons));
    return {
      name: application.name.slice(facts.argocd.namePrefix.length),
      facts,
      release,
      driver: isTyped ? known : (helm as Driver),
      classes,
      project: resources.filter(isProject).find(({ name }) => name === application.project),
      ownsNamespace: namespaces.some(({ name }) => name === release.namespace),
      predatesRefresh: isOutdated && isGenerated(application),
      ...order.get(application),
    };
  });

  const entries = new Map(components.map((parts) => [parts.name, componentConfig(parts)]));
  for (const [driver, classes] of homes) {
    if ('application' in driver) continue;
    // A component without a chart creates no Application, so any free name will do.
    let name = driver.type;
    while (entries.has(name)) name += '-classes';
    const { storageClasses } = classesConfig(name, driver, classes);
    entries.set(name, { type: driver.type, storageClasses });
  }
  const config = {
    namespaces: namespacesConfig(namespaces, components, selection),
    components: Object.fromEntries(entries),
  };
  const adopted = [...releases.map(({ application }) => application), ...resources];
  const findings = [...candidates.findings, ...ruledOut.objects.values(), ...notices];
  return { config: withSameController(config, components, selection), components, adopted, findings };
}
