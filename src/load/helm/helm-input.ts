import { posix } from 'node:path';
import { unique, valueAt, type Data } from '../../../core/data';
import { unlessInputError } from '../../../core/errors';
import type { HelmInput, Release, ValuesInput } from '../../../core/model/release';
import { toYaml } from '../../../core/yaml-text';
import { expandValueFiles } from '../manifests/source-files';
import { firstDocumentOf, parseValues } from '../yaml/values-file';
import { toChart, type LoadedChart } from './chart-files';

export const pathsInChart = ({ files }: HelmInput): string[] =>
  files.flatMap((file) => ('inChart' in file ? [file.inChart] : []));

/** Expands the globs among the values files that lie in the chart. A file keeps its first position. */
export function withExpandedGlobs(input: HelmInput, chart: LoadedChart): HelmInput {
  const named = pathsInChart(input).filter((path) => chart.files.has(posix.normalize(path)));
  const expand = (entry: string): string[] =>
    expandValueFiles([...named, entry], () => [...chart.files.keys()]).slice(named.length);
  const files = input.files.flatMap((file): ValuesInput[] =>
    'inChart' in file ? expand(file.inChart).map((inChart) => ({ inChart })) : [file],
  );
  return {
    ...input,
    files: unique(files, (file) => ('inChart' in file ? posix.normalize(file.inChart) : file)),
  };
}

/** Values as Stowage reads them, in a form for Helm. A file would turn the integers of parameters into floats. */
export function inputOf(
  values: Data,
  { integerParameters }: Release,
  inChart: readonly string[] = [],
): HelmInput {
  return {
    files: [...inChart.map((path) => ({ inChart: path })), { data: values }],
    parameters: integerParameters.flatMap(({ name, path }) => {
      const value = valueAt(values, path);
      const isInteger = typeof value === 'number' || typeof value === 'bigint';
      return isInteger ? [{ flag: 'set', name, value: String(value) }] : [];
    }),
  };
}

export function hasSeveralDocuments(input: HelmInput | undefined): boolean {
  return input?.files.some((file) => 'text' in file && firstDocumentOf(file.text) !== file.text) ?? false;
}

/** A values file of several documents, rewritten so that any Helm reads it as Helm 4 does, or as Helm 3 does. */
function asOneDocument(text: string, isHelm4: boolean): string {
  const first = firstDocumentOf(text);
  if (first === text || !isHelm4) return first;
  return unlessInputError(() => toYaml(parseValues(text).data)) ?? text;
}

/** For a machine whose Helm is of another major version than Argo CD's. `isHelm4` tells which Argo CD has. */
export function inputForOtherHelm({ files, parameters }: HelmInput, isHelm4: boolean): HelmInput {
  return {
    parameters,
    files: files.map((file) => ('text' in file ? { text: asOneDocument(file.text, isHelm4) } : file)),
  };
}

/** The same for the chart's own values, and for the values files in it that the release names. */
export function chartForOtherHelm(
  chart: LoadedChart,
  valueFiles: readonly string[],
  isHelm4: boolean,
): LoadedChart {
  const named = valueFiles.map((path) => posix.normalize(path));
  const rewritten = [...chart.files].flatMap(([path, content]) => {
    if (!named.includes(path) && !/^(charts\/[^/]+\/)*values\.yaml$/.test(path)) return [];
    const text = content.toString();
    const single = asOneDocument(text, isHelm4);
    return single === text ? [] : [[path, Buffer.from(single)] as const];
  });
  return rewritten.length === 0 ? chart : toChart(new Map([...chart.files, ...rewritten]), chart.origin);
}

/** The chart that goes with `release.values`. Those hold what an umbrella chart hands to its dependencies. */
export function withoutHandedValues(chart: LoadedChart, { chartDefaults }: Release): LoadedChart {
  if (chartDefaults === undefined) return chart;
  return toChart(
    new Map([...chart.files, ['values.yaml', Buffer.from(toYaml(chartDefaults))]]),
    chart.origin,
  );
}
