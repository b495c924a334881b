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
import { Failure, InputError, MissingFile, UncheckedError } from '../../../core/errors';
import type { ChartAddress } from '../../../core/model/release';
import { toYaml } from '../../../core/yaml-text';
import { fileLayer, type Layer } from '../config/layers';
import { filesForHelm } from '../helm/archives';
import { assertChartWithinLimits, readFolder, toChart, type LoadedChart } from '../helm/chart-files';
import type { ChartStore } from '../helm/chart-store';
import { chartInVariant, valuesInVariant, type Variant } from '../helm/random-output';
import { capabilitiesFor } from '../helm/renderer';
import type { Place } from '../tree/snapshot';
import { follow } from '../yaml/nodes';
import { spelledAs } from './fields';
import type { Finder } from './finder';
import { optionsOf, type KustomizeJob } from './options';
import { absolute, dataOf, readDocuments, type Written } from './places';

/** One entry of helmCharts, at any depth of bases and components. */
export interface InflatedChart {
  readonly address: ChartAddress;
  readonly version: string;
  readonly releaseName: string;
  readonly namespace: string;
  /** The namespace of the outermost kustomization that has one. */
  readonly outerNamespace?: string;
  /** The values files that Kustomize reads through its load restrictor. */
  readonly restrictedFiles: readonly Place[];
  /** The user's values, merged as Kustomize merges them. */
  readonly values: Data;
  /** Where the values are written, the most specific layer first. */
  readonly layers: readonly Layer[];
  readonly name: string;
  readonly entry: Written;
  /** Where the chart lies in a repository, unless it is fetched. */
  readonly folder?: Place;
  /** Its folder in the scratch copy, and the contents of its values files by their names in that folder. */
  readonly copy: string;
  readonly valuesFiles: Readonly<Record<string, string>>;
  /** The configuration of its HelmChartInflationGenerator. It sets no repo, so Kustomize has nothing to pull. */
  readonly generator: Data & { readonly name: string };
}

interface ChartContext {
  readonly place: Place;
  readonly finder: Finder;
  readonly chartHome?: string;
  readonly outerNamespace?: string;
  readonly namespace: string;
  /** The chart's folder in the scratch copy, and the relative path to it from the copy of the kustomization. */
  readonly copy: string;
  readonly wayToCopy: string;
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
        fits ? 'Quote it, if it is a string.' : 'Check its spelling.',
      );
  }
}

/** Kustomize merges as Helm does, except that a null removes its key. The chart's default then applies. */
function overlaid(base: Data, overlay: Data): Data {
  const entries = Object.entries({ ...base, ...overlay }).filter(([key]) => getOwn(overlay, key) !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [
      key,
      isMap(getOwn(overlay, key)) ? overlaid(mapAt(base, [key]), mapAt(overlay, [key])) : value,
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
  let [base, overlay] = hasInline ? [file, inline] : [file];
  if (hasInline && mode === 'merge') [base, overlay] = [inline, file];
  if (hasInline && mode === 'replace') [base, overlay] = [inline, undefined];
  return {
    values: more.map(dataOf).reduce(mergeValues, overlaid(dataOf(base), dataOf(overlay))),
    layers: [base, overlay, ...more]
      .toReversed()
      .flatMap((written) =>
        written?.snapshot.shown
          ? [fileLayer(written.snapshot.shown(written.path), written.text, written.node, ['values'])]
          : [],
      ),
  };
}

export function planChart(entry: Written, context: ChartContext): InflatedChart {
  const { place, finder, copy, wayToCopy } = context;
  const data = spelledAs([...Object.keys(FIELDS), 'chartHome'], dataOf(entry));
  const text = (key: string): string => textAt(data, key) ?? '';
  const [name, version, repo] = [text('name'), text('version'), text('repo')];
  if (name === '') throw new InputError(`${entry.path}: A chart in helmCharts has no name.`, 'Name it.');
  // Helm would treat such a release name as a flag, and would run such a template with access to the environment.
  if (text('releaseName').startsWith('-') || text('nameTemplate').includes('{{'))
    throw new UncheckedError(
      `The release name of the chart ${name} in ${entry.path} is a flag or a template, which Stowage does not hand to Helm.`,
    );

  const home = text('chartHome') || context.chartHome || 'charts';
  const chartPath = posix.join(home, version && repo ? `${name}-${version}` : '', name);
  const folder = finder.chart(place, chartPath);
  if (!folder && repo === '')
    throw new InputError(
      `${entry.path}: The chart ${name} has no repo, and is not in ${home}.`,
      'Name its repo.',
    );
  const empty = { text: '', node: { kind: 'map', offset: 0, entries: new Map() } } as const;
  const read = (file: string): Written[] => {
    const valuesFile = finder.find(place, file, false);
    return valuesFile ? [readDocuments(valuesFile)[0] ?? { ...valuesFile, ...empty }] : [];
  };
  // `valuesFile` may refer to the chart's own values.yaml, at the place to which Kustomize would pull the chart.
  const isInsideChart =
    !folder && posix.normalize(text('valuesFile')) === posix.join(chartPath, 'values.yaml');
  const [valuesFile] = text('valuesFile') && !isInsideChart ? read(text('valuesFile')) : [];
  const additionalValuesFiles = textsAt(data, 'additionalValuesFiles').flatMap(read);
  const inline = follow(entry.node, ['valuesInline']);
  const inlineValues = { ...entry, node: inline.depth === 1 ? inline.node : empty.node };
  const namespace = text('namespace') || context.namespace;
  const additional = Object.fromEntries(
    additionalValuesFiles.map(({ text }, at) => [`values-${at}.yaml`, text]),
  );
  // Without a file of the user's, Kustomize reads the chart's own values.yaml, unless the inline values replace it.
  const readsOwnValues = !text('valuesFile') && text('valuesMerge') !== 'replace';
  const ownValues = {
    ...place,
    path: posix.join(folder?.path ?? posix.join(place.path, chartPath), 'values.yaml'),
  };
  return {
    outerNamespace: context.outerNamespace,
    restrictedFiles: [readsOwnValues ? ownValues : [], valuesFile ?? [], additionalValuesFiles].flat(),
    address: folder && repo === '' ? { repo, path: folder.path } : { repo, chart: name },
    version,
    releaseName: text('releaseName') || text('nameTemplate') || 'release-name',
    namespace,
    ...valuesOf(inlineValues, data.valuesMerge, valuesFile, additionalValuesFiles),
    name,
    entry,
    folder,
    copy,
    valuesFiles: { 'values.yaml': valuesFile?.text ?? '', ...additional },
    generator: {
      apiVersion: 'builtin',
      kind: 'HelmChartInflationGenerator',
      metadata: { name: `chart-${posix.basename(copy)}` },
      ...mapValues(PASSED_ON, (_, key) => data[key]),
      namespace,
      name: name.replace(/\W/g, '-'),
      chartHome: wayToCopy,
      valuesFile: valuesFile && `${wayToCopy}/values.yaml`,
      additionalValuesFiles: Object.keys(additional).map((file) => `${wayToCopy}/${file}`),
    },
  };
}

export type ChartCopy = InflatedChart & { readonly content: LoadedChart };

/** Kustomize uses a chart in the repository unchanged, and fetches none of its dependencies. */
async function contentOf(
  { folder, name, address, version }: InflatedChart,
  store: ChartStore,
): Promise<LoadedChart> {
  if (folder === undefined) return store.get({ ...address, version });
  try {
    return toChart(
      await readFolder(absolute(folder), folder.snapshot.root, name, folder.snapshot.isIgnored),
      'folder',
    );
  } catch (error) {
    throw error instanceof Failure && !(error instanceof MissingFile)
      ? new UncheckedError(error.message)
      : error;
  }
}

/** Loads a chart, and adds to its generator the flags of Argo CD, which override the chart's settings. */
export async function loadChart(
  chart: InflatedChart,
  job: KustomizeJob,
  store: ChartStore,
): Promise<ChartCopy> {
  const content = await contentOf(chart, store);
  assertChartWithinLimits(content);
  const capabilities = capabilitiesFor(content, optionsOf(job), job.facts);
  return { ...chart, content, generator: { ...chart.generator, ...capabilities } };
}

/** The files of a chart in the scratch copy. In a `variant`, constants replace its random functions. */
export function filesOf(chart: ChartCopy, variant?: Variant): (readonly [string, string | Buffer])[] {
  const { copy, content, generator, valuesFiles } = chart;
  const fixed = <T>(values: T): T => (variant === undefined ? values : valuesInVariant(values, variant));
  const files = filesForHelm((variant === undefined ? content : chartInVariant(content, variant)).files);
  return [
    [`${copy}/generator.yaml`, toYaml(fixed(generator))],
    ...Object.entries(valuesFiles).map(([name, text]) => [`${copy}/${name}`, fixed(text)] as const),
    ...Array.from(files, ([path, bytes]) => [`${copy}/${generator.name}/${path}`, bytes] as const),
  ];
}
