import { join } from 'node:path';
import { canonical, valueAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import { helmApiVersions } from '../../../core/kubernetes/builtin-apis';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { atLeast } from '../../../core/versions';
import { toYaml } from '../../../core/yaml-text';
import { scratchFolder } from '../tree/cleanup';
import { errorOutput, isMachineTrouble } from '../tree/process';
import type { LoadedChart } from './chart-files';
import { keysOf } from './chart-keys';
import { withLocalSchemas } from './schemas';
import type { Toolbox } from './toolbox';

/** The inputs that decide what `helm template` prints. */
export interface RenderRequest {
  readonly chart: LoadedChart;
  readonly release: Release;
  readonly values: Data;
  readonly kubeVersion: string;
  readonly apiVersions: readonly string[];
  /** Set in the search for dead values. That search tests the templates, so the schema must not refuse a value first. */
  readonly skipSchema?: boolean;
  /** Asks for a second render of the same input, to find random text. */
  readonly again?: boolean;
}

export type Rendered =
  | { readonly output: string; readonly error?: undefined }
  | { readonly output?: undefined; readonly error: string };

/** This is part of each cache key. Entries of format 1 may hold a crash of Helm as if it were the chart's answer. */
const CACHE_FORMAT = 2;

/** Whether an error is about this machine. A chart's error may use the same words, but it matches FROM_TEMPLATE. */
const isAboutMachine = (error: string): boolean =>
  isMachineTrouble(error) || /no such file|dial tcp/i.test(error);
const FROM_TEMPLATE = /^(execution error|parse error|template:|YAML parse error)/;

/** The flags that Argo CD passes. Each holds its value after `=`, so that no value can be read as a flag. */
function flagsOf({ release, values, kubeVersion, apiVersions }: RenderRequest): string[] {
  const { skipCrds, skipTests, skipSchemaValidation } = release.source.helm;
  return [
    `--name-template=${release.releaseName}`,
    `--namespace=${release.namespace || 'default'}`,
    `--kube-version=${kubeVersion}`,
    ...apiVersions.map((api) => `--api-versions=${api}`),
    ...release.integerParameters.flatMap(({ name, path }) => {
      const value = valueAt(values, path);
      return typeof value === 'number' || typeof value === 'bigint' ? [`--set=${name}=${value}`] : [];
    }),
    ...(skipCrds ? [] : ['--include-crds']),
    ...(skipTests ? ['--skip-tests'] : []),
    ...(skipSchemaValidation ? ['--skip-schema-validation'] : []),
  ];
}

/** The capabilities that Argo CD passes to Helm. A chart that tests for no API gets none, so clusters share its render. */
export function capabilitiesFor(
  chart: LoadedChart,
  stated: { readonly kubeVersion: string; readonly apiVersions: readonly string[] },
  facts: ClusterFacts,
  crds: readonly string[] = [],
): Pick<RenderRequest, 'kubeVersion' | 'apiVersions'> {
  const kubeVersion = stated.kubeVersion || facts.kubernetes;
  if (!keysOf(chart).uses(/APIVersions/)) return { kubeVersion, apiVersions: [] };
  return {
    kubeVersion,
    apiVersions: helmApiVersions(stated.apiVersions, kubeVersion, [...facts.apiVersions, ...crds]),
  };
}

/** Requests that render the same output have the same key. */
export function renderKey(request: RenderRequest): string {
  const { chart, release, values, skipSchema = false, again = false } = request;
  return canonical([chart.digest, flagsOf(request), release.chartValueFiles, values, skipSchema, again]);
}

/** Hides the values in an error, because any value may be a secret. Strings that are in the chart are public, except for its default passwords. */
export function safeReason(reason: string, chart: LoadedChart, values: Data): string {
  const { files } = chart;
  const isPublic = (text: string): boolean => [...files.values()].some((content) => content.includes(text));
  const candidates = possibleSecrets(values).filter((text) => !isPublic(text));
  return hideSecrets(reason, [values, keysOf(chart).defaults], candidates);
}

/** Runs `helm template`. Each request is rendered once, and later commands take the result from the cache. */
export async function renderChart(tools: Toolbox, request: RenderRequest): Promise<Rendered> {
  const helm = await tools.helmVersion();
  const key = `${CACHE_FORMAT} ${helm} ${renderKey(request)}`;
  return tools.once(`render ${key}`, async () => {
    const cache = tools.cache<Rendered>('renders');
    const stored = cache.get(key);
    tools.counts[stored ? 'cached' : 'rendered'] += 1;
    return stored ?? cache.set(key, await runTemplate(tools, request, helm));
  });
}

async function runTemplate(tools: Toolbox, request: RenderRequest, helm: string): Promise<Rendered> {
  const { chart, release, values, skipSchema } = request;
  const folder = tools.once(`folder ${chart.digest}`, () => scratchFolder(withLocalSchemas(chart.files)));
  const args = [
    ...flagsOf(request),
    ...(skipSchema && atLeast(helm, '3.16') ? ['--skip-schema-validation'] : []),
    // Helm reads this flag as CSV, where a comma in a name would begin another path or a URL.
    ...release.chartValueFiles.map((file) => `--values="${join(folder, file).replaceAll('"', '""')}"`),
    '--values=-',
  ];
  const { ok, stdout, stderr } = await tools.render('helm', ['template', folder, ...args], {
    name: release.chartName,
    input: toYaml(values),
  });
  tools.options.onProgress?.(`Rendering ${release.chartName} (${tools.counts.rendered} renders)`);
  if (ok) return { output: stdout.toString() };
  const reason = errorOutput(stderr).replace(/^Error: |\n\n?Use --debug flag.*/g, '');
  const error = reason.replaceAll(folder, release.chartName);
  const isAboutChart = /^Error: /m.test(stderr) && (FROM_TEMPLATE.test(error) || !isAboutMachine(error));
  if (isAboutChart) return { error };
  // This error is thrown. If it were returned, it would look as if the chart had read a value and refused it.
  throw new Failure(
    `Helm could not render ${release.chartName} on this machine: ${safeReason(error, chart, values).slice(0, 500) || 'it gave no reason.'}`,
    'Check the free space and memory, the permissions and the network, and run again.',
  );
}
