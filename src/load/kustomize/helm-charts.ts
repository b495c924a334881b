import { posix } from 'node:path';
import { isList, isMap, mapAt, mergeValues, getOwn, textAt, textsAt, type Data } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import type { Location } from '../../../core/finding';
import type { ChartAddress } from '../../../core/model/release';
import { fileLayer, type Layer } from '../config/layers';
import { follow } from '../yaml/nodes';
import { spelledAs } from './fields';
import { absolute, dataOf, locationOf, readDocuments, type Place, type Written } from './places';

/** One entry of helmCharts, at any depth of bases and components. */
export interface InflatedChart {
  readonly address: ChartAddress;
  readonly version: string;
  readonly releaseName: string;
  readonly namespace: string;
  /** What the user hands over, merged as Kustomize does. */
  readonly values: Data;
  /** Most specific first. */
  readonly layers: readonly Layer[];
  readonly location: Location;
  readonly localChart?: string;
}

export interface PlannedChart {
  readonly inflated: InflatedChart;
  readonly name: string;
  readonly namedIn: Place;
  /** From the copy of its kustomization to the top of the scratch copy. */
  readonly wayToTop: string;
  readonly folder?: Place;
  readonly valuesFile?: Written;
  readonly additionalValuesFiles: readonly Written[];
  /** Those of its settings that name no file and no URL. */
  readonly settings: Data;
}

/** What a chart takes from the kustomization that names it. */
export interface ChartContext {
  readonly chartHome?: string;
  readonly wayToTop: string;
  readonly namespace: string;
  /** Undefined while it is yet to be fetched. */
  readonly findFile: (name: string) => Place | undefined;
  readonly findChart: (name: string) => Place | undefined;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isFlag = (value: unknown): boolean => typeof value === 'boolean';
const PASSED_ON = {
  releaseName: isText,
  nameTemplate: isText,
  valuesInline: isMap,
  valuesMerge: isText,
  includeCRDs: isFlag,
  skipHooks: isFlag,
  skipTests: isFlag,
};
const FIELDS: Readonly<Record<string, (value: unknown) => boolean>> = {
  ...PASSED_ON,
  name: isText,
  version: isText,
  repo: isText,
  namespace: isText,
  valuesFile: isText,
  additionalValuesFiles: isList,
  apiVersions: isList,
  kubeVersion: isText,
  debug: isFlag,
  devel: isFlag,
};

/** Kustomize refuses an entry of helmCharts with a key or a type that it does not know. */
export function assertChartFields(entry: Written): void {
  for (const [key, value] of Object.entries(spelledAs(Object.keys(FIELDS), dataOf(entry)))) {
    const fits = getOwn(FIELDS, key);
    if (fits === undefined || (value !== null && !fits(value)))
      throw new InputError(
        `${entry.path}: ${key} in helmCharts ${fits ? 'has the wrong type' : 'is not a field that Kustomize knows'}.`,
        fits ? 'Quote it, if it is a text.' : 'Check its spelling.',
      );
  }
}

/** Kustomize's merge is Helm's, except that a null takes its key away, and so leaves the chart's default. */
function overlaid(lower: Data, upper: Data): Data {
  const entries = Object.entries({ ...lower, ...upper }).filter(([key]) => getOwn(upper, key) !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [
      key,
      isMap(getOwn(upper, key)) ? overlaid(mapAt(lower, [key]), mapAt(upper, [key])) : value,
    ]),
  );
}

function valuesOf(
  inline: Written,
  mode: unknown,
  file: Written | undefined,
  more: readonly Written[],
): Pick<InflatedChart, 'values' | 'layers'> {
  const hasInline = Object.keys(dataOf(inline)).length > 0;
  const [lower, upper] = !hasInline
    ? [file]
    : mode === 'replace'
      ? [inline]
      : mode === 'merge'
        ? [inline, file]
        : [file, inline];
  return {
    values: more.map(dataOf).reduce(mergeValues, overlaid(dataOf(lower), dataOf(upper))),
    layers: [lower, upper, ...more]
      .toReversed()
      .flatMap((written) =>
        written?.snapshot.shown
          ? [fileLayer(written.snapshot.shown(written.path), written.text, written.node, ['values'])]
          : [],
      ),
  };
}

export function planChart(entry: Written, around: ChartContext): PlannedChart {
  const data = spelledAs([...Object.keys(FIELDS), 'chartHome'], dataOf(entry));
  const text = (key: string): string => textAt(data, key) ?? '';
  const [name, version, repo] = [text('name'), text('version'), text('repo')];
  if (name === '') throw new InputError(`${entry.path}: A chart in helmCharts has no name.`, 'Name it.');
  // Helm would take the one for a flag, and run the other with access to the environment.
  if (text('releaseName').startsWith('-') || text('nameTemplate').includes('{{'))
    throw new UncheckedError(
      `The release name of the chart ${name} in ${entry.path} is a flag or a template, which Stowage does not hand to Helm.`,
    );

  const home = text('chartHome') || around.chartHome || 'charts';
  const folder = around.findChart(posix.join(home, version && repo ? `${name}-${version}` : '', name));
  if (!folder && repo === '')
    throw new InputError(
      `${entry.path}: The chart ${name} has no repo, and is not in ${home}.`,
      'Name its repo.',
    );
  const empty = { text: '', node: { kind: 'map', offset: 0, entries: new Map() } } as const;
  const read = (file: string): Written[] => {
    const place = around.findFile(file);
    return place ? [readDocuments(place)[0] ?? { ...place, ...empty }] : [];
  };
  // Kustomize pulls a chart to where its values file may be named.
  const isChartsOwn =
    !folder &&
    posix.normalize(text('valuesFile')) ===
      posix.join(home, version ? `${name}-${version}` : '', name, 'values.yaml');
  const [valuesFile] = text('valuesFile') && !isChartsOwn ? read(text('valuesFile')) : [];
  const additionalValuesFiles = textsAt(data, 'additionalValuesFiles').flatMap(read);
  const inline = follow(entry.node, ['valuesInline']);
  const namespace = text('namespace') || around.namespace;
  const inflated = {
    address: folder && repo === '' ? { repo, path: folder.path } : { repo, chart: name },
    version,
    releaseName: text('releaseName') || text('nameTemplate') || 'release-name',
    namespace,
    ...valuesOf(
      { ...entry, node: inline.depth === 1 ? inline.node : empty.node },
      data.valuesMerge,
      valuesFile,
      additionalValuesFiles,
    ),
    location: locationOf(entry),
    localChart: folder && absolute(folder),
  };
  const settings = {
    ...Object.fromEntries(Object.keys(PASSED_ON).map((key) => [key, data[key]])),
    namespace,
  };
  return {
    inflated,
    name,
    namedIn: entry,
    wayToTop: around.wayToTop,
    folder,
    valuesFile,
    additionalValuesFiles,
    settings,
  };
}
