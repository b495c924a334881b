import { dirname } from 'node:path';
import { driverOfChart } from '../../../charts/drivers';
import type { Source } from '../../../core/argocd/application';
import { mapAt, own, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { Location } from '../../../core/finding';
import { chartNameOf, type ChartAddress, type Release } from '../../../core/model/release';
import type { ApplicationResource } from '../../../core/model/resource';
import { fileLayer, locateIn, type Layer } from '../config/layers';
import type { Checkout } from './checkout';
import { asTyped, isWritten } from './documents';
import { SourceValues } from './values';

/** Where a source has what a cluster file calls by the key's name. */
const FIELDS: Readonly<Record<string, Path>> = {
  version: ['targetRevision'],
  releaseName: ['helm', 'releaseName'],
  source: ['repoURL'],
  values: ['helm'],
};

function findLocalChart(
  application: ApplicationResource,
  { repo, path }: ChartAddress,
  checkout?: Checkout,
): string | undefined {
  if (path === undefined || !isWritten(application)) return undefined;
  try {
    const found = checkout?.find(application.file, repo, `${path}/Chart.yaml`);
    return found && dirname(found.absolute);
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
  if (!isWritten(application)) return application.locate(path);
  if (path[0] === 'values' && layers.some((layer) => layer.find(path).depth > 0))
    return locateIn(layers, path);
  const [{ file, text, node }, field] = [application, own(FIELDS, String(path[0]))];
  return field ? locateIn([fileLayer(file, text, node)], [...source.at, ...field]) : application.locate(path);
}

/** In Git, a folder with a driver's name is as often a wrapper around it. */
function wrapperKey({ chart }: ChartAddress, values: Data): string | undefined {
  if (chart !== undefined && driverOfChart(chart.slice(chart.lastIndexOf('/') + 1))) return undefined;
  return Object.keys(values).find((key) => driverOfChart(key)?.classes);
}

function toRelease(
  application: ApplicationResource,
  source: Source,
  checkout?: Checkout,
): Release | undefined {
  const { cluster, target, component } = application;
  const { repoURL: repo, helm, written } = source;
  const address = { repo, chart: source.chart || undefined, path: source.chart ? undefined : source.path };
  const isOci = repo.startsWith('oci://');
  const localChart = findLocalChart(application, address, checkout);
  const isHelm =
    source.chart !== '' ||
    localChart !== undefined ||
    ((isOci || 'helm' in written) && address.path !== undefined);
  if (repo === '' || !isHelm || written.plugin || written.kustomize || written.directory) return undefined;

  const { values, layers, chartValueFiles, integerParameters, obstacle, isBroken } = new SourceValues(
    application,
    source,
    checkout,
  );
  const revision = asTyped(application, [...source.at, 'targetRevision']) || (source.chart ? '' : 'HEAD');
  const [chartName, releaseName] = [chartNameOf(address), helm.releaseName || application.name];
  const valuesKey = component ? component.valuesKey : wrapperKey(address, values);
  const fromGit = address.path !== undefined && !isOci;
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
    namespace: helm.namespace || application.destinationNamespace,
    values,
    chartValueFiles,
    integerParameters,
    localChart,
    obstacle,
    isBroken,
    // A chart of this checkout may share a driver's name and be only a wrapper around it.
    knownChart: component?.knownChart ?? valuesKey ?? (localChart ? undefined : chartName),
    valuesKey,
    installation: {
      values: valuesKey === undefined ? values : mapAt(values, [valuesKey]),
      releaseName,
      // A wrapper's version, or a Git tag, says nothing about the version of the driver's chart.
      version: component?.chartVersion ?? (valuesKey === undefined && !fromGit ? revision : undefined),
      fromGit: fromGit && valuesKey === undefined,
    },
  };
}

/** The Helm sources of an Application, generated or written by hand. Without `checkout`, nothing is looked for on disk. */
export function releasesOf(application: ApplicationResource, checkout?: Checkout): Release[] {
  return application.sources.flatMap((source) => toRelease(application, source, checkout) ?? []);
}
