import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { canonical } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { toYaml } from '../../../core/yaml-text';
import { scratchFolder } from '../tree/cleanup';
import { writeTree } from '../tree/files';
import { errorOutput, isMachineTrouble } from '../tree/process';
import { filesForHelm } from './archives';
import {
  assertChartWithinLimits,
  fieldOf,
  metadataOf,
  readArchive,
  toChart,
  yamlFile,
  type ChartFiles,
} from './chart-files';
import type { ChartRef } from './download';
import type { Toolbox } from './toolbox';

export type Dependency = ChartRef & { readonly chart: string };

export interface Packed {
  readonly files: ChartFiles;
  /** The files that the chart's own `.helmignore` keeps out of its archive. */
  readonly leftOut?: readonly string[];
}

/** Where a file lies in the chart's archive. There, every subchart is a folder that has the subchart's name. */
function pathInArchive(files: ChartFiles, path: string): string {
  const [, folder, rest] =
    /^(charts\/[^/]+)\/(.+)$/.exec(path.replace(/^(charts\/[^/]+)\.tgz$/, '$1/Chart.yaml')) ?? [];
  if (folder === undefined || rest === undefined) return path;
  const name = fieldOf(yamlFile(files, `${folder}/Chart.yaml`), 'name');
  return `charts/${name}/${rest.startsWith('charts/') ? 'Chart.yaml' : rest}`;
}

/** Builds a wrapper whose only dependency is a copy of the chart, which needs no network. */
async function leftOutByHelm(
  tools: Toolbox,
  files: ChartFiles,
  { chart, version }: Dependency,
): Promise<string[]> {
  const dependencies = [{ name: chart, version, repository: 'file://../dependency' }];
  const wrapper = toYaml({ apiVersion: 'v2', name: 'wrapper', version: '1.0.0', dependencies });
  const folder = scratchFolder([['wrapper/Chart.yaml', wrapper]]);
  const onDisk = filesForHelm(files);
  writeTree(join(folder, 'dependency'), onDisk);
  const noRepositories = `--repository-config=${join(folder, 'repositories.yaml')}`;
  const args = ['dependency', 'build', join(folder, 'wrapper'), '--skip-refresh', noRepositories];
  const { ok, stderr } = await tools.render('helm', args, { name: chart });
  if (!ok) {
    const error = errorOutput(stderr).replace('Error: ', '').replaceAll(folder, '').trim();
    const message = error.includes("can't get a valid version")
      ? `The dependency ${chart} has the version ${metadataOf(files, 'version')}, but the chart or its lock file asks for ${version}.`
      : `Helm cannot pack the dependency ${chart}: ${error}`;
    if (/^Error: /m.test(stderr) && !isMachineTrouble(error)) throw new InputError(message, '');
    throw new Failure(message, 'Check the free space and the permissions, and run again.');
  }
  const [archive = ''] = readdirSync(join(folder, 'wrapper/charts'));
  const packed = await readArchive(join(folder, 'wrapper/charts', archive), chart);
  return [...onDisk.keys()].filter((path) => !packed.has(pathInArchive(files, path)));
}

/** Asks Helm whether a dependency in a folder has a version that fits, and which files its archive lacks. */
export async function pack(tools: Toolbox, files: ChartFiles, ref: Dependency): Promise<Packed> {
  const mayLeaveOut = [...files.keys()].some((path) => /^(\.helmignore$|templates\/\.)/.test(path));
  if (!mayLeaveOut && ref.version === metadataOf(files, 'version')) return { files };
  const chart = toChart(files, 'folder');
  assertChartWithinLimits(chart);
  const key = `left-out ${canonical([await tools.helmVersion(), chart.key, ref.chart, ref.version])}`;
  const ask = (): Promise<string[]> =>
    tools.cache<string[]>('renders').remember(key, () => leftOutByHelm(tools, files, ref));
  return { files, leftOut: await tools.once(key, ask) };
}
