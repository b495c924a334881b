import type { Data } from '../../../core/data';
import { Failure, UncheckedError } from '../../../core/errors';
import { helmApiVersions } from '../../../core/kubernetes/builtin-apis';
import { toYaml } from '../../../core/yaml-text';
import { readFolder } from '../helm/chart-files';
import { keysOf, KeysOfChart } from '../helm/chart-keys';
import { toChart, type ChartStore, type LoadedChart } from '../helm/chart-store';
import { chartInVariant, mayRenderRandomly, valuesInVariant, type Variant } from '../helm/random-output';
import { safeReason } from '../helm/renderer';
import { withLocalSchemas } from '../helm/schemas';
import type { PlannedChart } from './helm-charts';
import { optionsOf, type KustomizeJob } from './options';
import { absolute } from './places';
import { chartFolder } from './plan';

/** A chart, ready to be written into the scratch folder in which Kustomize builds. */
export interface ChartCopy {
  readonly isRandom: boolean;
  /** All that decides what it renders. */
  readonly key: unknown;
  /** Takes the secrets of its values out of an error. */
  hide(text: string): string;
  files(variant?: Variant): (readonly [path: string, content: string | Buffer])[];
}

/** Kustomize takes a chart in the repository as it lies, and fetches none of its dependencies. */
async function chartOf({ folder, name, inflated }: PlannedChart, store: ChartStore): Promise<LoadedChart> {
  if (folder === undefined) return store.get({ ...inflated.address, version: inflated.version });
  try {
    return toChart(await readFolder(absolute(folder), folder.snapshot.root, name), 'folder');
  } catch (error) {
    throw error instanceof Failure ? new UncheckedError(error.message) : error;
  }
}

/** Argo CD's flags, which override the chart's settings. A chart that never tests for an API is given none. */
function capabilities(job: KustomizeJob, keys: KeysOfChart): Data {
  const { kubeVersion, apiVersions: stated } = optionsOf(job);
  const kubernetes = kubeVersion || job.facts.kubernetes;
  const custom = [...job.facts.apiVersions, ...job.apiVersions];
  const apiVersions = keys.uses(/APIVersions/) ? helmApiVersions(stated, kubernetes, custom) : [];
  return { kubeVersion: kubernetes, apiVersions };
}

/** Prepares a chart and a generator for it. The generator names no repo, so Kustomize has nothing to pull. */
export async function copyChart(
  planned: PlannedChart,
  index: number,
  job: KustomizeJob,
  store: ChartStore,
): Promise<ChartCopy> {
  const chart = await chartOf(planned, store);
  const { valuesFile, additionalValuesFiles, inflated, settings, wayToTop } = planned;
  const folder = chartFolder(index);
  const name = planned.name.replace(/\W/g, '-');
  const home = `${wayToTop}/${folder}`;
  const generator = {
    apiVersion: 'builtin',
    kind: 'HelmChartInflationGenerator',
    metadata: { name: `chart-${index}` },
    ...settings,
    ...capabilities(job, keysOf(chart)),
    name,
    chartHome: home,
    valuesFile: valuesFile && `${home}/values.yaml`,
    additionalValuesFiles: additionalValuesFiles.map((_, at) => `${home}/values-${at}.yaml`),
  };
  const texts = [valuesFile?.text ?? '', ...additionalValuesFiles.map(({ text }) => text)];
  return {
    isRandom: mayRenderRandomly(chart, inflated.values),
    key: [chart.digest, generator, texts],
    hide: (text) => safeReason(text, chart, inflated.values),
    files(variant) {
      const fixed = <T>(values: T): T => (variant === undefined ? values : valuesInVariant(values, variant));
      const files = withLocalSchemas((variant === undefined ? chart : chartInVariant(chart, variant)).files);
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
