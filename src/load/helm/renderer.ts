import { join } from 'node:path';
import { canonical, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import { helmApiVersions } from '../../../core/kubernetes/builtin-apis';
import type { ClusterFacts } from '../../../core/model/facts';
import type { HelmInput, Release, ValuesInput } from '../../../core/model/release';
import { atLeast } from '../../../core/versions';
import { toYaml } from '../../../core/yaml-text';
import { withEscapedCommas } from '../manifests/parameters';
import { scratchFolder } from '../tree/cleanup';
import { errorOutput, isMachineTrouble } from '../tree/process';
import { filesForHelm } from './archives';
import { sha256 } from './cache';
import type { LoadedChart } from './chart-files';
import { keysOf } from './chart-keys';
import { withoutHandedValues } from './helm-input';
import type { Toolbox } from './toolbox';

/** The inputs that decide what `helm template` prints. */
export interface RenderRequest {
  readonly chart: LoadedChart;
  readonly release: Release;
  readonly input: HelmInput;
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

const VALUES_FILE = 'given-values';

/** Whether an error is about this machine. A chart's error may use the same words, but it matches FROM_TEMPLATE. */
const isAboutMachine = (error: string): boolean =>
  isMachineTrouble(error) || /no such file|dial tcp/i.test(error);
const FROM_TEMPLATE = /^(execution error|parse error|template:|YAML parse error)/;

/** The flags that Argo CD passes. Each holds its value after `=`, so that no value can be read as a flag. */
function flagsOf({ release, kubeVersion, apiVersions }: RenderRequest): string[] {
  const { skipCrds, skipTests, skipSchemaValidation } = release.source.helm;
  return [
    `--name-template=${release.releaseName}`,
    `--namespace=${release.namespace || 'default'}`,
    `--kube-version=${/^v?(\d+(?:\.\d+)+)/.exec(kubeVersion)?.[1] ?? kubeVersion}`,
    ...apiVersions.map((api) => `--api-versions=${api}`),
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
  const { chart, input, skipSchema = false, again = false } = request;
  return canonical([chart.key, flagsOf(request), input, skipSchema, again]);
}

/** Hides the values in an error, because any value may be a secret. Strings that are in the chart are public, except for its default passwords. */
export function safeReason(reason: string, chart: LoadedChart, values: Data): string {
  const { files } = chart;
  const isPublic = (text: string): boolean => [...files.values()].some((content) => content.includes(text));
  const candidates = possibleSecrets(values).filter((text) => !isPublic(text));
  return hideSecrets(reason, [values, keysOf(chart).defaults], candidates);
}

/** The same for a request. What an umbrella chart hands to its dependencies is not public. */
export function safeError(error: string, { chart, release }: RenderRequest): string {
  return safeReason(error, withoutHandedValues(chart, release), release.values);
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

type GivenValues = Exclude<ValuesInput, { inChart: string }>;

/** The flags that hand over the values, and what Helm reads from its standard input. */
function valuesFlags(
  tools: Toolbox,
  { files, parameters }: HelmInput,
  chartFolder: string,
): { flags: string[]; stdin: string } {
  const onDisk = (text: string): string =>
    tools.once(`values ${sha256(text)}`, () => join(scratchFolder([[VALUES_FILE, text]]), VALUES_FILE));
  const textOf = (file: GivenValues): string => ('data' in file ? toYaml(file.data) : file.text);
  const piped = files.findLast((file): file is GivenValues => !('inChart' in file));
  const pathOf = (file: ValuesInput): string => {
    if ('inChart' in file) return join(chartFolder, file.inChart);
    return file === piped ? '-' : onDisk(textOf(file));
  };
  const flags = [
    // Helm reads this flag as CSV, where a comma in a name would begin another path or a URL.
    ...files.map((file) => `--values="${pathOf(file).replaceAll('"', '""')}"`),
    ...parameters.map(({ flag, name, value }) => {
      const text = flag === 'set-file' ? onDisk(value).replaceAll('\\', '\\\\') : value;
      return `--${flag}=${name}=${withEscapedCommas(text)}`;
    }),
  ];
  return { flags, stdin: piped ? textOf(piped) : '' };
}

async function runTemplate(tools: Toolbox, request: RenderRequest, helm: string): Promise<Rendered> {
  const { chart, release, input, skipSchema } = request;
  const folder = tools.once(`folder ${chart.key}`, () => scratchFolder(filesForHelm(chart.files)));
  const { flags, stdin } = valuesFlags(tools, input, folder);
  const args = [
    ...flagsOf(request),
    ...(skipSchema && atLeast(helm, '3.16') ? ['--skip-schema-validation'] : []),
    ...flags,
  ];
  const { ok, stdout, stderr } = await tools.render('helm', ['template', folder, ...args], {
    name: release.chartName,
    input: stdin,
  });
  tools.options.onProgress?.(`Rendering ${release.chartName} (${tools.counts.rendered} renders)`);
  if (ok) return { output: stdout.toString() };
  const reason = errorOutput(stderr).replace(/^Error: |\n\n?Use --debug flag.*/g, '');
  const error = reason
    .replaceAll(folder, release.chartName)
    .replace(/(?<=^failed to parse )\S+(?=: )/, (path) =>
      path === '-' || path.endsWith(VALUES_FILE) ? 'the values' : path,
    );
  const isAboutChart = /^Error: /m.test(stderr) && (FROM_TEMPLATE.test(error) || !isAboutMachine(error));
  if (isAboutChart) return { error };
  // This error is thrown. If it were returned, it would look as if the chart had read a value and refused it.
  throw new Failure(
    `Helm could not render ${release.chartName} on this machine: ${safeError(error, request).slice(0, 500) || 'it gave no reason.'}`,
    'Check the free space and memory, the permissions and the network, and run again.',
  );
}
