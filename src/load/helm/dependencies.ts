import { resolve } from 'node:path';
import maxSatisfying from 'semver/ranges/max-satisfying';
import validRange from 'semver/ranges/valid';
import { unique, type Data } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import * as read from '../../../core/read';
import { isPinned } from '../../../core/versions';
import {
  dependenciesIn,
  readFolder,
  subchartsOf,
  yamlFile,
  type ChartFiles,
  type LoadedChart,
} from './chart-files';
import type { ChartRef } from './download';

interface Store {
  get(ref: ChartRef): Promise<LoadedChart>;
}

type Subchart = ChartRef & { readonly chart: string };

/** Helm's ranges may have commas, and an empty range matches any release. */
const toRange = (range: string): string => range.replaceAll(',', ' ');

export function newestIn(range: string, versions: readonly string[]): string | undefined {
  return maxSatisfying(versions, toRange(range)) ?? undefined;
}

function toDependency(entry: Data): Subchart {
  const version = typeof entry.version === 'number' ? String(entry.version) : read.text(entry.version);
  return { chart: read.text(entry.name), repo: read.text(entry.repository), version };
}

/** What `helm dependency build` would fetch, at the versions of the lock file. Throws an InputError where it refuses. */
function missingDependencies(files: ChartFiles, name: string): Subchart[] {
  const present = subchartsOf(files).map((chartFiles) => yamlFile(chartFiles, 'Chart.yaml').name);
  const locked = dependenciesIn(files, ['Chart.lock', 'requirements.lock']).map(toDependency);
  const missing = dependenciesIn(files)
    .map(toDependency)
    .filter(({ chart, repo }) => !present.includes(chart) && repo !== '' && /^\w[\w.-]*$/.test(chart))
    .map((subchart) => {
      const versions = locked.filter(({ chart }) => chart === subchart.chart).map(({ version }) => version);
      // Helm is more lenient with pre-releases than the semver package, so semver's answer counts only without them.
      const trustsSemver =
        validRange(toRange(subchart.version)) !== null && !/\d-\w/.test(subchart.version + versions.join());
      const version =
        newestIn(subchart.version, versions) ??
        (trustsSemver
          ? undefined
          : versions.find(
              (candidate) => candidate === subchart.version || !isPinned(subchart.version, false),
            ));
      if (locked.length === 0 || version !== undefined)
        return { ...subchart, version: version ?? subchart.version };
      throw new InputError(
        `The lock file of the chart ${name} does not have ${subchart.chart} ${subchart.version}, so Helm refuses to fetch its dependencies.`,
        'Run helm dependency update, and commit the lock file.',
      );
    });
  return unique(missing);
}

const MAX_DEPENDENCY_DEPTH = 8;

/** Reads a chart's folder, and adds the subcharts that Argo CD would fetch with `helm dependency build`. */
export async function withDependencies(
  store: Store,
  folder: string,
  top: string,
  name: string,
  depth = 0,
): Promise<ChartFiles> {
  if (depth > MAX_DEPENDENCY_DEPTH)
    throw new Failure(`The chart ${name} depends on itself.`, 'Check its Chart.yaml.');
  const files = new Map(await readFolder(folder, top, name));
  const added = await Promise.all(
    missingDependencies(files, name).map(async (ref) => {
      if (!ref.repo.startsWith('file://')) return [ref.chart, (await store.get(ref)).files] as const;
      const local = resolve(folder, ref.repo.slice('file://'.length));
      return [ref.chart, await withDependencies(store, local, top, ref.chart, depth + 1)] as const;
    }),
  );
  for (const [index, [chart, dependency]] of added.entries()) {
    // Two aliases may refer to different versions of one chart.
    const place = files.has(`charts/${chart}/Chart.yaml`) ? `${chart}-${index}` : chart;
    for (const [path, content] of dependency) files.set(`charts/${place}/${path}`, content);
  }
  return files;
}
