import { driverOf } from '../../../charts/drivers/lookup';
import {
  isList,
  isMap,
  mapAt,
  mergeValues,
  valueAt,
  withValue,
  type Data,
  type Path,
} from '../../../core/data';
import { parseImage } from '../../../core/kubernetes/image';
import type { Container } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import { hasAllValues, type Release, type RenderedRelease } from '../../../core/model/release';
import { isWorkload, type ClassResource, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { withoutTrailingSlash } from '../../../core/text';
import { SYSTEMS } from '../../../systems';
import { isShell, type Setup, type Storage, type StorageSetting } from '../../../systems/common/system';

/** A setup of a known storage system, and where it was found. */
export interface ClusterSetup extends Setup {
  readonly storage: Storage;
  readonly subject: Release | Resource;
  /** The release whose values it is, or that renders its object. */
  readonly release?: Release;
  /** For a subchart: the key that its values lie under. */
  readonly prefix: Path;
}

const STORAGES = SYSTEMS.flatMap(({ storage }) => storage ?? []);

const settingsOf = ({ backend = [], names = [], erasers = [] }: Storage): StorageSetting[] => [
  ...backend,
  ...names,
  ...erasers,
];

/** The containers in which an object runs a system's driver or operator. */
export function containersOf(resource: Resource, { images }: Storage): Container[] {
  if (!isWorkload(resource) || resource.kind.endsWith('Job')) return [];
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
  const found = { storage, subject, release: subject.renderedBy, prefix: [] };
  const [container] = containersOf(subject, storage);
  if (!container) {
    const values = storage.valuesIn?.(subject.object);
    return values ? [{ ...found, values }] : [];
  }
  const values = settingsOf(storage).reduce<Data>(
    (all, { key, option }) => (option ? withValue(all, key, optionOf(container, option)) : all),
    {},
  );
  return [{ ...found, values, version: /^v?(\d+\.\d+\.\d+)/.exec(parseImage(container.image).tag)?.[1] }];
}

function inRelease(release: Release, storage: Storage, render?: RenderedRelease): ClusterSetup[] {
  const { knownChart, chartName, valuesKey, installation, releaseName, namespace } = release;
  const all = mergeValues(render?.keys.defaults ?? {}, release.values);
  const setup = (name: string, prefix: Path, version?: string): ClusterSetup => {
    const values = mapAt(all, prefix);
    return {
      storage,
      subject: release,
      release,
      prefix,
      values,
      version,
      chart: { name, releaseName, namespace },
    };
  };
  const isOn = (key: string): boolean => isMap(all[key]) && valueAt(all, [key, 'enabled']) !== false;
  if (knownChart && valuesKey && storage.charts.includes(knownChart))
    return [setup(knownChart, [valuesKey], installation.version)];
  const subcharts = storage.charts.filter(isOn).map((name) => setup(name, [name]));
  const own = storage.charts.find((name) => name === (knownChart ?? chartName));
  // A wrapper often has the name of the chart that it wraps.
  if (own && !isOn(own)) return [setup(own, [], installation.version), ...subcharts];
  if (
    subcharts.length > 0 ||
    !render?.resources.some((resource) => containersOf(resource, storage).length > 0)
  )
    return subcharts;
  // Under another name, a chart gives itself away by its image, and its values by their keys.
  return [
    [],
    ...Object.keys(all)
      .filter(isOn)
      .map((key) => [key]),
  ]
    .map((prefix) => setup(storage.charts[0] ?? '', prefix))
    .filter(({ values }) => settingsOf(storage).some(({ key }) => valueAt(values, key) !== undefined));
}

export function renderOf(release: Release, { renders, context }: Cluster): RenderedRelease | undefined {
  const render = renders.find((one) => one.release === release);
  return render?.state === 'rendered' ? render : undefined;
}

/** Every setup of a known storage system: first in the values of charts, then in objects. */
export const setupsOf = once((cluster: Cluster): ClusterSetup[] => {
  const { releases, resources } = cluster;
  const read = releases.filter(hasAllValues);
  return STORAGES.flatMap((storage) => [
    ...read.flatMap((release) => inRelease(release, storage, renderOf(release, cluster))),
    ...resources.flatMap((resource) => inObject(resource, storage)),
  ]);
});

/** What a setting holds in a setup. Undefined where the setup does not tell. */
export function itemsOf(setting: StorageSetting, setup: Setup): readonly string[] | undefined {
  if (setting.items) return setting.items(setup);
  const given = valueAt(setup.values, setting.key);
  const value = given === '' ? setting.fallback : (given ?? setting.fallback);
  if (value === undefined) return undefined;
  const scalars = (isList(value) ? value : [value]).filter(
    (one) => typeof one === 'string' || typeof one === 'number',
  );
  return scalars.map((scalar) => withoutTrailingSlash(String(scalar)));
}

/** The known storage system behind a class, and those of its setups that may run the class's provisioner. */
export function storageBehind(
  { provisioner }: ClassResource,
  cluster: Cluster,
): { readonly storage?: Storage; readonly setups: readonly ClusterSetup[] } {
  const all = setupsOf(cluster);
  const named = all.filter((setup) =>
    setup.storage.names?.some((name) => itemsOf(name, setup)?.includes(provisioner)),
  );
  const storage = named[0]?.storage ?? STORAGES.find(({ provisioners }) => provisioners.test(provisioner));
  const own = all.filter((setup) => setup.storage === storage);
  const setups =
    named.length > 0
      ? own.filter(({ release }) => named.some((foundSetup) => foundSetup.release === release))
      : own;
  return { storage, setups: setups.toSorted((a, b) => Number(Boolean(a.chart)) - Number(Boolean(b.chart))) };
}

/** Whether it installs a driver, known or not. */
export function isStorageRelease(release: Release, cluster: Cluster): boolean {
  return (
    driverOf(release)?.classes !== undefined ||
    setupsOf(cluster).some((foundSetup) => foundSetup.release === release) ||
    cluster.ofKind('CSIDriver').some(({ renderedBy }) => renderedBy === release)
  );
}
