import type { Driver } from '../../../charts/drivers/driver';
import { helm } from '../../../charts/drivers/helm';
import { driverOf, providedBy } from '../../../charts/drivers/lookup';
import {
  IMPLIED_CONTROLLER_VERSION,
  isSnapshotController,
  snapshotController,
} from '../../../charts/drivers/snapshot-controller';
import { waveOf } from '../../../core/argocd/names';
import { compareText, sameData, unique, valueAt, withValue, type Data } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import type { Finding, Subject } from '../../../core/finding';
import { SNAPSHOT_API } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/release';
import { isProject, type Resource } from '../../../core/resource';
import {
  chartlessDriver,
  classesConfig,
  isClass,
  likelyProviders,
  withoutProvider,
  type AnyClass,
} from './classes';
import { componentConfig, type ComponentParts } from './component';
import { isGenerated } from './input';
import { cannotAdopt } from './left-behind';
import { namespaceObjection, namespacesConfig } from './namespaces';
import { projectObjection } from './project';
import { Candidates, type Selection } from './selection';

/** What every draft starts from. */
export interface DraftInput extends Selection {
  readonly facts: ClusterFacts;
  /** `PROVISIONER=APPLICATION`. */
  readonly provisioners: readonly string[];
}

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
function withDependencies(components: readonly ComponentParts[]): ComponentParts[] {
  const waveOfPart = ({ release }: ComponentParts): number => waveOf(release.application.object);
  const ordered = new Map<ComponentParts, ComponentParts>();
  let [before, depth] = [[] as string[], 0];
  for (const wave of unique(components.map(waveOfPart)).sort((a, b) => a - b)) {
    const awaited: string[] = [];
    for (const parts of components.filter((one) => waveOfPart(one) === wave)) {
      const keepsWave = isGenerated(parts.release.application) && wave !== depth;
      ordered.set(parts, { ...parts, keepsWave, dependsOn: keepsWave ? [] : before });
      // Nothing can wait for a component that is synced by hand.
      if (!keepsWave && parts.release.application.automated) awaited.push(parts.name);
    }
    if (awaited.length > 0) [before, depth] = [awaited, depth + 1];
  }
  return components.map((parts) => ordered.get(parts) ?? parts);
}

/** Components for the classes that need no chart. They make no Application, so any free name will do. */
function chartlessComponents(resources: readonly Resource[], taken: readonly string[]): [string, Data][] {
  return [...new Set(resources.flatMap((one) => chartlessDriver(one) ?? []))].map((driver) => {
    let name = driver.type;
    while (taken.includes(name)) name += '-classes';
    const classes = resources.filter((one) => chartlessDriver(one) === driver);
    return [name, { type: driver.type, storageClasses: classesConfig(name, driver, classes).storageClasses }];
  });
}

/** `snapshots` brings a controller unless the cluster has one. Adoption must neither add one nor restate that one. */
function withSameSnapshotController(
  config: Data,
  parts: readonly ComponentParts[],
  facts: ClusterFacts,
): Data {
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

export function draftCluster(given: DraftInput, ruledOut: RuledOut): Draft {
  const { input, facts, provisioners } = given;
  const isOpen = ({ target }: Subject): boolean => !ruledOut.objects.has(target);
  const releases = given.releases.filter(isOpen).sort((a, b) => compareText(a.target, b.target));
  const candidates = new Candidates(given.others.filter(isOpen));
  candidates.exclude((one) => isProject(one) && projectObjection(one, releases, input));
  candidates.exclude((one) => one.kind === 'Namespace' && namespaceObjection(one, releases, facts));
  const classesOf = new Map(releases.map((release): [Release, AnyClass[]] => [release, []]));
  candidates.exclude((one) => {
    if (!isClass(one) || chartlessDriver(one)) return undefined;
    const lists = likelyProviders(one, releases, provisioners).map((release) => classesOf.get(release) ?? []);
    const open = lists.find(
      (list) => one.kind === 'StorageClass' || list.every(({ kind }) => kind !== one.kind),
    );
    if (open?.push(one)) return undefined;
    if (lists.length === 0) return withoutProvider(one);
    return cannotAdopt(one, "is its driver's second snapshot class, and a component has only one.");
  });

  const { resources, findings } = candidates;
  const namespaces = resources.filter(({ kind }) => kind === 'Namespace');
  // The root got PruneLast in the release that made `refresh` the default.
  const isOutdated = given.stowageApplications.some(
    ({ role, syncOptions }) => role === 'root' && !syncOptions.includes('PruneLast=true'),
  );
  const components = withDependencies(
    Array.from(classesOf, ([release, classes]) => {
      const { application, target } = release;
      const runsAll = classes.every(({ provisioner }) => provisioner === providedBy(release));
      return {
        name: application.name.slice(facts.argocd.namePrefix.length),
        release,
        driver: (runsAll && !ruledOut.typedForms.has(target) && driverOf(release)) || (helm as Driver),
        classes,
        project: resources.filter(isProject).find(({ name }) => name === application.project),
        ownsNamespace: namespaces.some(({ name }) => name === release.namespace),
        predatesRefresh: isOutdated && isGenerated(application),
      };
    }),
  );
  const names = components.map(({ name }) => name);
  const config = {
    namespaces: namespacesConfig(namespaces, components, given, facts),
    components: Object.fromEntries([
      ...components.map((parts) => [parts.name, componentConfig(parts, facts)] as const),
      ...chartlessComponents(resources, names),
    ]),
  };
  const adopted = [...releases.map(({ application }) => application), ...resources];
  return { config: withSameSnapshotController(config, components, facts), components, adopted, findings };
}
