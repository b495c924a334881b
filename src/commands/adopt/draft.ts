import type { Drivers } from '../../../charts/drivers';
import type { Driver } from '../../../charts/drivers/driver';
import { helm } from '../../../charts/drivers/generic';
import { allProvidedBy, driverOf, driversOf } from '../../../charts/drivers/lookup';
import {
  IMPLIED_CONTROLLER_VERSION,
  isSnapshotController,
  snapshotController,
} from '../../../charts/drivers/snapshot-controller';
import type { Application } from '../../../core/argocd/application';
import { waveOf } from '../../../core/argocd/names';
import { compareText, sameData, unique, valueAt, withValue, type Data } from '../../../core/data';
import type { Finding, Subject } from '../../../core/finding';
import { SNAPSHOT_API } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import {
  isClass,
  isProject,
  isSnapshotClass,
  isStorageClass,
  type Resource,
} from '../../../core/model/resource';
import { chartlessDriver, classesConfig, likelyProviders, withoutProvider, type AnyClass } from './classes';
import { componentConfig, type ComponentParts } from './component';
import { isGenerated } from './input';
import { cannotAdopt } from './left-behind';
import { namespaceObjection, namespacesConfig } from './namespaces';
import { projectObjection } from './project';
import { Candidates, type Selection } from './selection';

/** What earlier proofs have ruled out, by `Kind/name`: objects, and the typed form of Applications. */
export interface RuledOut {
  readonly objects: Map<string, Finding>;
  readonly typedForms: Map<string, readonly string[]>;
}

/** One attempt at the cluster file. */
export interface Draft {
  /** `namespaces`, `components`, and `apiVersions` where they need it. */
  readonly config: Data;
  readonly components: readonly ComponentParts[];
  /** The objects that it has to give again. */
  readonly adopted: readonly Resource[];
  readonly findings: readonly Finding[];
}

/** Turns sync waves into `dependsOn`: each component waits for those of the wave before. */
function orderOf(releases: readonly Release[], prefix: string): Map<Application, Partial<ComponentParts>> {
  const applications = releases.map(({ application }) => application);
  const order = new Map<Application, Partial<ComponentParts>>();
  let [before, depth] = [[] as string[], 0];
  for (const wave of unique(applications.map(({ object }) => waveOf(object))).sort((a, b) => a - b)) {
    const awaited: string[] = [];
    for (const application of applications.filter(({ object }) => waveOf(object) === wave)) {
      const keepsWave = isGenerated(application) && wave !== depth;
      order.set(application, { keepsWave, dependsOn: keepsWave ? [] : before });
      // Nothing can wait for a component that is synced by hand.
      if (!keepsWave && application.automated) awaited.push(application.name.slice(prefix.length));
    }
    if (awaited.length > 0) [before, depth] = [awaited, depth + 1];
  }
  return order;
}

/** Components for the classes that need no chart. They make no Application, so any free name will do. */
function chartlessComponents(
  resources: readonly Resource[],
  taken: ComponentParts[],
  drivers: Drivers,
): [string, Data][] {
  return [...new Set(resources.flatMap((resource) => chartlessDriver(resource, drivers) ?? []))].map(
    (driver) => {
      let name = driver.type;
      while (taken.some((parts) => parts.name === name)) name += '-classes';
      const classes = resources.filter((resource) => chartlessDriver(resource, drivers) === driver);
      return [
        name,
        { type: driver.type, storageClasses: classesConfig(name, driver, classes).storageClasses },
      ];
    },
  );
}

/** `snapshots` brings a controller unless the cluster has one. Adoption must neither add one nor restate that one. */
function withSameController(config: Data, parts: readonly ComponentParts[], facts: ClusterFacts): Data {
  const paths = parts
    .map(({ name }) => ['components', name, 'snapshots'])
    .filter((at) => valueAt(config, at));
  if (paths.length === 0 || facts.hasSnapshotController) return config;
  const runsOne = ({ chartName, installation }: Release, driver?: Driver): boolean =>
    isSnapshotController(driver, chartName, installation.values);
  const controllers = parts.filter(({ release }) => runsOne(release, driverOf(release)));
  // A cluster with a snapshot class serves its API, whoever installed that.
  if (controllers.length === 0) return { ...config, apiVersions: [...facts.apiVersions, SNAPSHOT_API] };
  const implied = { type: snapshotController.type, version: IMPLIED_CONTROLLER_VERSION };
  if (controllers.length === 1 && sameData(valueAt(config, ['components', implied.type]), implied))
    return withValue(config, ['components', implied.type], undefined);
  if (controllers.some(({ release, driver }) => runsOne(release, driver))) return config;
  // Under `helm`, a controller inside a driver's chart goes unnoticed.
  return paths.reduce((rest, at) => withValue(rest, [...at, 'controller'], false), config);
}

export function draftCluster(given: Selection, ruledOut: RuledOut): Draft {
  const { facts, stowageApplications } = given;
  const isOpen = ({ target }: Subject): boolean => !ruledOut.objects.has(target);
  const releases = given.releases.filter(isOpen).sort((a, b) => compareText(a.target, b.target));
  const selection = { ...given, releases };
  const drivers = driversOf(given.facts);
  const candidates = new Candidates(given.others.filter(isOpen));
  candidates.exclude((candidate) => isProject(candidate) && projectObjection(candidate, selection));
  candidates.exclude(
    (candidate) => candidate.kind === 'Namespace' && namespaceObjection(candidate, selection),
  );
  const classesOf = new Map(releases.map((release): [Release, AnyClass[]] => [release, []]));
  candidates.exclude((candidate) => {
    if (!isClass(candidate) || chartlessDriver(candidate, drivers)) return undefined;
    const lists = likelyProviders(candidate, selection).map((release) => classesOf.get(release) ?? []);
    const open = lists.find((list) => isStorageClass(candidate) || !list.some(isSnapshotClass));
    if (open?.push(candidate)) return undefined;
    if (lists.length === 0) return withoutProvider(candidate, drivers);
    return cannotAdopt(candidate, "is its driver's second snapshot class, and a component has only one.");
  });

  const { resources, findings } = candidates;
  const namespaces = resources.filter(({ kind }) => kind === 'Namespace');
  // The root got PruneLast in the release that made `refresh` the default.
  const root = stowageApplications.find(({ role }) => role === 'root');
  const isOutdated = root !== undefined && !root.syncOptions.includes('PruneLast=true');
  const order = orderOf(releases, facts.argocd.namePrefix);
  const components = Array.from(classesOf, ([release, classes]): ComponentParts => {
    const { application, target } = release;
    const runsAll = classes.every(({ provisioner }) => allProvidedBy(release).includes(provisioner));
    // The typed form would add an Application that does not run today.
    const [, companion] = driverOf(release)?.companion?.('', { type: '', version: release.revision }) ?? [];
    const isWhole = !companion || releases.some((one) => driverOf(one)?.type === companion.type);
    return {
      name: application.name.slice(facts.argocd.namePrefix.length),
      facts,
      release,
      driver:
        (runsAll && isWhole && !ruledOut.typedForms.has(target) && driverOf(release)) || (helm as Driver),
      classes,
      project: resources.filter(isProject).find(({ name }) => name === application.project),
      ownsNamespace: namespaces.some(({ name }) => name === release.namespace),
      predatesRefresh: isOutdated && isGenerated(application),
      ...order.get(application),
    };
  });

  const config = {
    namespaces: namespacesConfig(namespaces, components, selection),
    components: Object.fromEntries<unknown>([
      ...components.map((parts) => [parts.name, componentConfig(parts)] as const),
      ...chartlessComponents(resources, components, drivers),
    ]),
  };
  const adopted = [...releases.map(({ application }) => application), ...resources];
  return { config: withSameController(config, components, facts), components, adopted, findings };
}
