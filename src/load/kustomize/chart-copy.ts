import { sameData, unique, type Data } from '../../../core/data';
import { Failure, UncheckedError } from '../../../core/errors';
import { builtinApiVersions } from '../../../core/kubernetes/builtin-apis';
import { toYaml } from '../../../core/yaml-text';
import { chartIn, valuesIn, type Variant } from '../helm/random-output';
import { digestOf, readFolder } from '../helm/chart-files';
import { KeysOfChart } from '../helm/chart-keys';
import type { ChartStore, LoadedChart } from '../helm/chart-store';
import { safeReason } from '../helm/renderer';
import { withLocalSchemas } from '../helm/schemas';
import type { PlannedChart } from './helm-charts';
import { optionsOf, type KustomizeJob } from './options';
import { absolute } from './places';
import { chartFolder } from './plan';

/** A chart as it goes into the scratch copy. */
export interface ChartCopy {
  readonly isRandom: boolean;
  /** All that decides what it renders. */
  readonly key: unknown;
  /** Takes the secrets of its values out of an error. */
  hide(text: string): string;
  files(world?: Variant): (readonly [path: string, content: string | Buffer])[];
}

/** Kustomize takes a chart in the repository as it lies, and fetches none of its dependencies. */
async function chartOf({ folder, name, inflated }: PlannedChart, store: ChartStore): Promise<LoadedChart> {
  if (folder === undefined) return store.get({ ...inflated.address, version: inflated.version });
  try {
    const files = await readFolder(absolute(folder), folder.snapshot.root, name);
    return { files, digest: digestOf(files), origin: 'folder' };
  } catch (error) {
    throw error instanceof Failure ? new UncheckedError(error.message) : error;
  }
}

/** Argo CD's flags, which go before the chart's own settings. A chart that never asks is the same for all clusters. */
function capabilities(job: KustomizeJob, keys: KeysOfChart): Data {
  const { kubeVersion, apiVersions: stated } = optionsOf(job);
  const kubernetes = kubeVersion || job.facts.kubernetes;
  const declared = [...job.facts.apiVersions, ...job.apiVersions].flatMap((api) => [
    api,
    api.replace(/\/[A-Z]\w*$/, ''),
  ]);
  const served = stated.length > 0 ? stated : [...builtinApiVersions(kubernetes), ...declared];
  return {
    kubeVersion: kubernetes,
    apiVersions: keys.uses(/APIVersions/) ? unique(served, String).sort() : [],
  };
}

const knownKeys = new WeakMap<LoadedChart, KeysOfChart>();

/** With no repo in its generator, Kustomize has nothing to pull. */
export async function copyChart(
  planned: PlannedChart,
  index: number,
  job: KustomizeJob,
  store: ChartStore,
): Promise<ChartCopy> {
  const chart = await chartOf(planned, store);
  const keys = knownKeys.get(chart) ?? new KeysOfChart(chart.files);
  knownKeys.set(chart, keys);
  const { valuesFile, additionalValuesFiles, inflated, settings, wayToTop } = planned;
  const [folder, name] = [chartFolder(index), planned.name.replace(/\W/g, '-')];
  const home = `${wayToTop}/${folder}`;
  const generator = {
    apiVersion: 'builtin',
    kind: 'HelmChartInflationGenerator',
    metadata: { name: `chart-${index}` },
    ...settings,
    ...capabilities(job, keys),
    name,
    chartHome: home,
    valuesFile: valuesFile && `${home}/values.yaml`,
    additionalValuesFiles: additionalValuesFiles.map((_, at) => `${home}/values-${at}.yaml`),
  };
  const texts = [valuesFile?.text ?? '', ...additionalValuesFiles.map(({ text }) => text)];
  return {
    isRandom: keys.mayBeRandom || !sameData(inflated.values, valuesIn(inflated.values, 0)),
    key: [chart.digest, generator, texts],
    hide: (text) => safeReason(text, chart, inflated.values),
    files(world) {
      const fixed = <T>(values: T): T => (world === undefined ? values : valuesIn(values, world));
      const files = withLocalSchemas((world === undefined ? chart : chartIn(chart, world)).files);
      return [
        [`${folder}/generator.yaml`, toYaml(fixed(generator))],
        ...texts.map(
          (text, at) => [`${folder}/values${at === 0 ? '' : `-${at - 1}`}.yaml`, fixed(text)] as const,
        ),
        ...Array.from(files, ([path, content]) => [`${folder}/${name}/${path}`, content] as const),
      ];
    },
  };
}
