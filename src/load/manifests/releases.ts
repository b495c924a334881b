import { BUILT_IN_DRIVERS, type Drivers } from '../../../charts/drivers';
import type { Source } from '../../../core/argocd/application';
import { mapAt, getOwn, valueAt, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { Location } from '../../../core/finding';
import { chartNameOf, type ChartAddress, type Release } from '../../../core/model/release';
import type { ApplicationResource } from '../../../core/model/resource';
import { fileLayer, locateIn, type Layer } from '../config/layers';
import { asTyped, isWritten } from './documents';
import { NO_FILES, pathIn, type SourceFiles } from './source-files';
import { umbrellaAt, type Umbrella } from './umbrella';
import { SourceValues } from './values';
import type { Snapshot } from '../tree/snapshot';

/** Where a source has what a cluster file calls by the key's name. */
const FIELDS: Readonly<Record<string, Path>> = {
  version: ['targetRevision'],
  releaseName: ['helm', 'releaseName'],
  source: ['repoURL'],
  values: ['helm'],
};

function findLocalChart(snapshot: Snapshot, folder: string): string | undefined {
  try {
    return snapshot.has(pathIn(folder, 'Chart.yaml')) ? snapshot.resolve(folder) : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function locate(
  application: ApplicationResource,
  source: Source,
  layers: readonly Layer[],
  path: Path,
): Location {
  if (path[0] === 'values' && layers.some((layer) => layer.find(path).depth > 0))
    return locateIn(layers, path);
  if (!isWritten(application)) return application.locate(path);
  const [{ file, text, node }, field] = [application, getOwn(FIELDS, String(path[0]))];
  return field ? locateIn([fileLayer(file, text, node)], [...source.at, ...field]) : application.locate(path);
}

export function revisionOf(application: ApplicationResource, { at, targetRevision }: Source): string {
  return isWritten(application) ? asTyped(application.node, [...at, 'targetRevision']) : targetRevision;
}

/** A project that has one chart often keeps it in `chart/`. */
function upstreamNameOf(address: ChartAddress): string {
  return chartNameOf(address.path === 'chart' ? { repo: address.repo } : address);
}

/** In Git, a folder with a driver's name is as often a wrapper around it. */
function wrapperKey(
  { chart }: ChartAddress,
  values: Data,
  drivers: Drivers,
  umbrella?: Umbrella,
): string | undefined {
  if (chart !== undefined && drivers.ofChart(chart.slice(chart.lastIndexOf('/') + 1))) return undefined;
  const keys = umbrella ? [...umbrella.dependencies.keys()] : Object.keys(values);
  return keys
    .filter((key) => valueAt(values, [key, 'enabled']) !== false)
    .find((key) => drivers.ofChart(umbrella?.dependencies.get(key)?.name ?? key)?.classes);
}

/** Undefined for a source that is not known to be a chart. */
export function releaseOf(
  application: ApplicationResource,
  source: Source,
  files: SourceFiles = NO_FILES,
  drivers = BUILT_IN_DRIVERS,
  withChartValues = true,
): Release | undefined {
  const { cluster, target, component } = application;
  const { repoURL: repo, helm, written } = source;
  const address = { repo, chart: source.chart || undefined, path: source.chart ? undefined : source.path };
  const isOci = repo.startsWith('oci://');
  const [snapshot, folder] = [
    address.path === undefined ? undefined : files.snapshotOf(source),
    pathIn(source.path ?? ''),
  ];
  const localChart = snapshot && findLocalChart(snapshot, folder);
  const umbrella = snapshot && localChart !== undefined ? umbrellaAt(snapshot, folder) : undefined;
  const lifted = withChartValues ? umbrella : undefined;
  const isHelm =
    source.chart !== '' ||
    localChart !== undefined ||
    ((isOci || 'helm' in written) && address.path !== undefined);
  if (repo === '' || !isHelm || written.plugin || written.kustomize || written.directory) return undefined;

  const { values, layers, chartValueFiles, integerParameters, uncheckedReason, isBroken } = new SourceValues(
    application,
    source,
    files,
    lifted,
  );
  const revision = revisionOf(application, source) || (source.chart ? '' : 'HEAD');
  const [chartName, releaseName] = [chartNameOf(address), helm.releaseName || application.name];
  const valuesKey = component ? component.valuesKey : wrapperKey(address, values, drivers, umbrella);
  const dependency = valuesKey === undefined ? undefined : umbrella?.dependencies.get(valuesKey);
  const namespace = helm.namespace || application.destinationNamespace;
  const fromGit = address.path !== undefined && !isOci;
  // A chart of this checkout may share a driver's name and be only a wrapper around it.
  const knownChart =
    component?.knownChart ??
    dependency?.name ??
    valuesKey ??
    (localChart ? undefined : upstreamNameOf(address));
  return {
    cluster,
    target,
    locate: (path) => locate(application, source, layers, path),
    application,
    source,
    address,
    revision,
    chartName,
    releaseName,
    namespace,
    values,
    chartValueFiles,
    integerParameters,
    localChart,
    localTop: snapshot?.resolve('.'),
    chartDefaults: lifted?.defaults,
    withoutChartValues: lifted && (() => releaseOf(application, source, files, drivers, false)),
    uncheckedReason,
    isBroken,
    knownChart,
    driver: drivers.ofChart(knownChart),
    valuesKey,
    installation: {
      values: valuesKey === undefined ? values : mapAt(values, [valuesKey]),
      releaseName,
      namespace,
      // A wrapper's version, or a Git tag, says nothing about the version of the driver's chart.
      version:
        component?.chartVersion ??
        dependency?.version ??
        (valuesKey === undefined && !fromGit ? revision : undefined),
      fromGit: fromGit && valuesKey === undefined,
    },
  };
}

/** The Helm sources of an Application, as far as they are known without reading any file. */
export function releasesOf(application: ApplicationResource, drivers?: Drivers): Release[] {
  return application.sources.flatMap((source) => releaseOf(application, source, NO_FILES, drivers) ?? []);
}
