import { dirname } from 'node:path';
import { isMap, listAt, mapAt, textAt, valueAt } from '../../../core/data';
import type { Data, Path } from '../../../core/data';
import { driverOfChart } from '../../../charts/drivers';
import type { ChartAddress } from '../../../charts/plan/release';
import { fileLayer, locateIn } from '../config/layers';
import { InputError } from '../../../core/errors';
import { chartNameOf } from '../../../core/cluster';
import type { Release } from '../../../core/cluster';
import { follow } from '../yaml/nodes';
import type { Checkout } from './checkout';
import type { WrittenResource } from './documents';
import { SourceValues } from './values';

/** The Application's sources, each with its path in the object. `sources` replaces `source`. */
export function sourcesOf({ object }: WrittenResource): { readonly source: Data; readonly at: Path }[] {
  const several = listAt(object, 'spec.sources').map((_, index): Path => ['spec', 'sources', index]);
  const paths = several.length > 0 ? several : [['spec', 'source']];
  return paths.filter((at) => isMap(valueAt(object, at))).map((at) => ({ source: mapAt(object, at), at }));
}

function findLocalChart(
  { file }: WrittenResource,
  { repo, chart, path }: ChartAddress,
  checkout?: Checkout,
): string | undefined {
  if (chart !== undefined || path === undefined || repo.startsWith('oci://')) return undefined;
  try {
    const found = checkout?.find(file, repo, `${path}/Chart.yaml`);
    return found && dirname(found.absolute);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function toRelease(
  application: WrittenResource,
  source: Data,
  at: Path,
  checkout?: Checkout,
): Release | undefined {
  const { object, file, text, node, cluster, target } = application;
  const chart = textAt(source, 'chart') || undefined;
  const address = {
    repo: textAt(source, 'repoURL') ?? '',
    chart,
    path: chart ? undefined : textAt(source, 'path'),
  };
  const localChart = findLocalChart(application, address, checkout);
  const isOci = address.repo.startsWith('oci://');
  const isHelm =
    chart !== undefined ||
    localChart !== undefined ||
    ((isOci || 'helm' in source) && address.path !== undefined);
  if (address.repo === '' || !isHelm || source.plugin || source.kustomize || source.directory)
    return undefined;

  const { values, layers, chartValueFiles, integerParameters, obstacle, isBroken } = new SourceValues(
    application,
    at,
    checkout,
  );
  // As typed, since YAML would make 1.1 of an unquoted 1.10.
  const written = follow(node, [...at, 'targetRevision']).node;
  const revision = written.kind === 'scalar' && written.text !== '' ? written.text : chart ? '' : 'HEAD';
  const chartName = chartNameOf(address);
  const releaseName = textAt(source, 'helm.releaseName') || object.metadata.name;
  // In Git, a folder with a driver's name is as often a wrapper around it.
  const valuesKey =
    chart !== undefined && driverOfChart(chartName)
      ? undefined
      : Object.keys(values).find((key) => driverOfChart(key) && key !== 'snapshot-controller');
  const fields: Readonly<Record<string, Path>> = {
    version: ['targetRevision'],
    releaseName: ['helm', 'releaseName'],
    source: ['repoURL'],
    values: ['helm'],
  };
  const isGit = address.path !== undefined && !isOci;
  return {
    cluster,
    target,
    locate(path) {
      if (path[0] === 'values' && layers.some((layer) => layer.find(path).depth > 0))
        return locateIn(layers, path);
      const field = path[0] !== undefined && Object.hasOwn(fields, path[0]) ? fields[path[0]] : undefined;
      return field ? locateIn([fileLayer(file, text, node)], [...at, ...field]) : application.locate(path);
    },
    application,
    source,
    address,
    revision,
    chartName,
    releaseName,
    namespace: textAt(source, 'helm.namespace') || (textAt(object, 'spec.destination.namespace') ?? ''),
    values,
    chartValueFiles,
    integerParameters,
    localChart,
    obstacle,
    isBroken,
    // A chart of this checkout may share a driver's name and be only a wrapper around it.
    driver: localChart && !valuesKey ? undefined : driverOfChart(valuesKey ?? chartName),
    valuesKey,
    installation: {
      values: valuesKey === undefined ? values : mapAt(values, [valuesKey]),
      releaseName,
      version: valuesKey === undefined && !isGit ? revision : undefined,
      fromGit: isGit && valuesKey === undefined,
    },
  };
}

/** The Helm sources of an Application. Without `checkout`, nothing is looked for on disk. */
export function releasesOf(application: WrittenResource, checkout?: Checkout): Release[] {
  return sourcesOf(application).flatMap(
    ({ source, at }) => toRelease(application, source, at, checkout) ?? [],
  );
}
