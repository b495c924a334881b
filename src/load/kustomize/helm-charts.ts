import { posix } from 'node:path';
import {
  getOwn,
  isList,
  isMap,
  mapAt,
  mapValues,
  mergeValues,
  textAt,
  textsAt,
  type Data,
} from '../../../core/data';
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
  /** Where the values are written, the most specific layer first. */
  readonly layers: readonly Layer[];
  readonly location: Location;
  readonly localChart?: string;
}

export interface PlannedChart {
  readonly inflated: InflatedChart;
  readonly name: string;
  readonly namedIn: Place;
  /** The relative path from the copy of its kustomization to the top of the scratch folder. */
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
  /** Gives undefined for a URL that has not been fetched yet. */
  readonly findFile: (name: string) => Place | undefined;
  readonly findChart: (name: string) => Place | undefined;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isFlag = (value: unknown): boolean => typeof value === 'boolean';
/** The fields of an entry that go into its generator unchanged. */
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
  let [lower, upper] = hasInline ? [file, inline] : [file];
  if (hasInline && mode === 'merge') [lower, upper] = [inline, file];
  if (hasInline && mode === 'replace') [lower, upper] = [inline, undefined];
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

export function planChart(entry: Written, context: ChartContext): PlannedChart {
  const data = spelledAs([...Object.keys(FIELDS), 'chartHome'], dataOf(entry));
  const text = (key: string): string => textAt(data, key) ?? '';
  const [name, version, repo] = [text('name'), text('version'), text('repo')];
  if (name === '') throw new InputError(`${entry.path}: A chart in helmCharts has no name.`, 'Name it.');
  // Helm would take such a release name for a flag, and would run such a template with access to the environment.
  if (text('releaseName').startsWith('-') || text('nameTemplate').includes('{{'))
    throw new UncheckedError(
      `The release name of the chart ${name} in ${entry.path} is a flag or a template, which Stowage does not hand to Helm.`,
    );

  const home = text('chartHome') || context.chartHome || 'charts';
  const folder = context.findChart(posix.join(home, version && repo ? `${name}-${version}` : '', name));
  if (!folder && repo === '')
    throw new InputError(
      `${entry.path}: The chart ${name} has no repo, and is not in ${home}.`,
      'Name its repo.',
    );
  const empty = { text: '', node: { kind: 'map', offset: 0, entries: new Map() } } as const;
  const read = (file: string): Written[] => {
    const place = context.findFile(file);
    return place ? [readDocuments(place)[0] ?? { ...place, ...empty }] : [];
  };
  // A values file may be named at the place where Kustomize would pull the chart to. That is the chart's own
  // values.yaml.
  const isInsideChart =
    !folder &&
    posix.normalize(text('valuesFile')) ===
      posix.join(home, version ? `${name}-${version}` : '', name, 'values.yaml');
  const [valuesFile] = text('valuesFile') && !isInsideChart ? read(text('valuesFile')) : [];
  const additionalValuesFiles = textsAt(data, 'additionalValuesFiles').flatMap(read);
  const inline = follow(entry.node, ['valuesInline']);
  const inlineValues = { ...entry, node: inline.depth === 1 ? inline.node : empty.node };
  const namespace = text('namespace') || context.namespace;
  const inflated = {
    address: folder && repo === '' ? { repo, path: folder.path } : { repo, chart: name },
    version,
    releaseName: text('releaseName') || text('nameTemplate') || 'release-name',
    namespace,
    ...valuesOf(inlineValues, data.valuesMerge, valuesFile, additionalValuesFiles),
    location: locationOf(entry),
    localChart: folder && absolute(folder),
  };
  const settings = { ...mapValues(PASSED_ON, (_, key) => data[key]), namespace };
  const { wayToTop } = context;
  return { inflated, name, namedIn: entry, wayToTop, folder, valuesFile, additionalValuesFiles, settings };
}
