import type { Drivers } from '../../../charts/drivers';
import { driverOf, driversOf } from '../../../charts/drivers/lookup';
import { isMap, mapAt, mergeValues, valueAt, withValue, type Data, type Path } from '../../../core/data';
import { parseImage } from '../../../core/kubernetes/image';
import type { Container } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import { hasAllValues, type Release, type RenderedRelease } from '../../../core/model/release';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { withoutTrailingSlash } from '../../../core/text';
import { SYSTEMS } from '../../../systems';
import { isShell, type Setup, type Storage, type StorageSetting } from '../../../systems/common/system';

/** A setup together with the release or object that it was read from. */
export interface LocatedSetup extends Setup {
  readonly subject: Release | Resource;
  /** The release that has these values, or that renders the object. */
  readonly release?: Release;
  /** The key that the values of a subchart lie under. */
  readonly prefix?: Path;
  /** Whether some values of the release could not be read, so that a missing value may be set after all. */
  readonly isPartial?: boolean;
}

export interface ClusterSetup extends LocatedSetup {
  readonly storage: Storage;
}

const storagesOf = once((drivers: Drivers): Storage[] => [
  ...new Set(
    [...SYSTEMS, ...drivers.all.map(({ system }) => system)].flatMap((system) => system?.storage ?? []),
  ),
]);

const settingsOf = ({ backend = [], names = [], erasers = [] }: Storage): StorageSetting[] => [
  ...backend,
  ...names,
  ...erasers,
];

function containersOf(resource: Resource, { images }: Storage): Container[] {
  if (!images || !isWorkload(resource) || resource.kind.endsWith('Job')) return [];
  return resource.pod.containers.filter(
    (container) => images.test(parseImage(container.image).repository) && !isShell(container.command[0]),
  );
}

function optionOf({ command, args, env }: Container, option: string): string | undefined {
  const words = [...command, ...args].flatMap((word) =>
    word.startsWith(`${option}=`) ? [option, word.slice(option.length + 1)] : word,
  );
  const value = words.includes(option)
    ? words[words.indexOf(option) + 1]
    : env.find(({ name }) => name === option)?.value;
  return value && !value.includes('$(') ? value : undefined;
}

function inObject(subject: Resource, storage: Storage): ClusterSetup[] {
  const location = { storage, subject, release: subject.renderedBy };
  const [container] = containersOf(subject, storage);
  if (!container) {
    const values = storage.valuesIn?.(subject.object);
    return values ? [{ ...location, values }] : [];
  }
  const values = settingsOf(storage).reduce<Data>(
    (read, { key, option }) => (option ? withValue(read, key, optionOf(container, option)) : read),
    {},
  );
  return [{ ...location, values, version: /^v?(\d+\.\d+\.\d+)/.exec(parseImage(container.image).tag)?.[1] }];
}

function inRelease(
  release: Release,
  values: Data,
  storage: Storage,
  render?: RenderedRelease,
): ClusterSetup[] {
  const { knownChart, chartName, valuesKey, installation, releaseName, namespace } = release;
  const location = { storage, subject: release, release, isPartial: !hasAllValues(release) };
  const setup = (name: string, prefix: Path, version?: string): ClusterSetup => {
    const chart = { name, releaseName, namespace };
    return { ...location, prefix, values: mapAt(values, prefix), version, chart };
  };
  const isOn = (key: string): boolean => isMap(values[key]) && valueAt(values, [key, 'enabled']) !== false;
  if (knownChart && valuesKey && storage.charts.includes(knownChart))
    return [setup(knownChart, [valuesKey], installation.version)];
  const subcharts = storage.charts.filter(isOn).map((name) => setup(name, [name]));
  const topChart = knownChart ?? chartName;
  // A wrapper often has the name of the chart that it wraps.
  if (storage.charts.includes(topChart) && !isOn(topChart))
    return [setup(topChart, [], installation.version), ...subcharts];
  const runsImage = render?.resources.some((resource) => containersOf(resource, storage).length > 0);
  if (subcharts.length > 0 || !runsImage) return subcharts;
  // A chart under another name is known by its image. Its values are wherever the system's keys are set.
  const prefixes = Object.keys(values).flatMap((key) => (isOn(key) ? [[key]] : []));
  return [[], ...prefixes]
    .map((prefix) => setup(storage.charts[0] ?? '', prefix))
    .filter((candidate) =>
      settingsOf(storage).some(({ key }) => valueAt(candidate.values, key) !== undefined),
    );
}

export function renderOf(release: Release, { rendered }: Cluster): RenderedRelease | undefined {
  return rendered.find((render) => render.release === release);
}

/** Every setup of a known storage system. Setups from chart values come before setups from objects. */
export const setupsOf = once((cluster: Cluster): ClusterSetup[] => {
  const storages = storagesOf(driversOf(cluster.facts));
  const inReleases = cluster.releases.flatMap((release) => {
    const render = renderOf(release, cluster);
    const values = render ? mergeValues(render.keys.defaults, release.values) : release.values;
    return storages.flatMap((storage) => inRelease(release, values, storage, render));
  });
  const inObjects = storages
    .filter((storage) => 'images' in storage || 'valuesIn' in storage)
    .flatMap((storage) => cluster.resources.flatMap((resource) => inObject(resource, storage)));
  return [...inReleases, ...inObjects];
});

/** The items of a setting in a setup. Undefined if the setup does not show them. */
export function itemsOf(setting: StorageSetting, setup: LocatedSetup): readonly string[] | undefined {
  if (setting.items) return setup.isPartial ? undefined : setting.items(setup);
  const fallback = setup.isPartial ? undefined : setting.fallback;
  const stated = valueAt(setup.values, setting.key);
  const value = stated === '' ? fallback : (stated ?? fallback);
  if (value === undefined) return undefined;
  const scalars = [value].flat().filter((item) => typeof item === 'string' || typeof item === 'number');
  return scalars.map((scalar) => withoutTrailingSlash(String(scalar)));
}

/** The storage system that a provisioner belongs to by its name, and the setups that may run it. */
export function storageOfProvisioner(
  provisioner: string,
  cluster: Cluster,
): { readonly storage?: Storage; readonly setups: readonly ClusterSetup[] } {
  const complete = setupsOf(cluster).filter(({ isPartial }) => !isPartial);
  const named = complete.filter((setup) =>
    setup.storage.names?.some((name) => itemsOf(name, setup)?.includes(provisioner)),
  );
  const storage =
    named[0]?.storage ??
    storagesOf(driversOf(cluster.facts)).find(({ provisioners }) => provisioners?.test(provisioner));
  const mayRunIt = ({ release }: ClusterSetup): boolean =>
    named.length === 0 || named.some((setup) => setup.release === release);
  const setups = complete.filter((setup) => setup.storage === storage && mayRunIt(setup));
  return { storage, setups: setups.toSorted((a, b) => Number(Boolean(a.chart)) - Number(Boolean(b.chart))) };
}

/** Whether a release installs a storage driver, known or not. */
export function isStorageRelease(release: Release, cluster: Cluster): boolean {
  return (
    driverOf(release)?.classes !== undefined ||
    setupsOf(cluster).some((setup) => setup.release === release) ||
    cluster.ofKind('CSIDriver').some(({ renderedBy }) => renderedBy === release)
  );
}
