import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import maxSatisfying from 'semver/ranges/max-satisfying';
import validRange from 'semver/ranges/valid';
import { cached, canonical, mapsAt, textAt, unique, type Data } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { chartNameOf, type Release, type RenderedRelease } from '../../../core/model/release';
import { isCommit, isPinned } from '../../../core/versions';
import { toYaml } from '../../../core/yaml-text';
import { Cache } from './cache';
import { digestOf, readArchive, readFolder, subchartsOf, yamlFile, type ChartFiles } from './chart-files';
import { describeChart, FetchFailure, isInGit, pullChart, Unreachable, type ChartRef } from './download';
import { checkOut } from './git-download';
import type { Toolbox } from './toolbox';

interface Subchart {
  readonly chart: string;
  readonly repo: string;
  readonly version: string;
}

/** Helm's ranges may have commas, and an empty one takes any release. */
const toRange = (range: string): string => range.replaceAll(',', ' ');

export function newestIn(range: string, versions: readonly string[]): string | undefined {
  return maxSatisfying(versions, toRange(range)) ?? undefined;
}

function toDependency(entry: Data): Subchart {
  const version =
    typeof entry.version === 'number' ? String(entry.version) : (textAt(entry, 'version') ?? '');
  return { chart: textAt(entry, 'name') ?? '', repo: textAt(entry, 'repository') ?? '', version };
}

/** What `helm dependency build` would fetch, at the versions of the lock file. Throws an InputError where it refuses. */
export function missingDependencies(files: ChartFiles, name: string): Subchart[] {
  const listed = (...paths: string[]): Subchart[] =>
    paths.flatMap((path) => mapsAt(yamlFile(files, path), 'dependencies')).map(toDependency);
  const present = subchartsOf(files).map((chartFiles) => yamlFile(chartFiles, 'Chart.yaml').name);
  const locked = listed('Chart.lock', 'requirements.lock');
  const missing = listed('Chart.yaml', 'requirements.yaml')
    .filter(({ chart, repo }) => !present.includes(chart) && repo !== '' && /^\w[\w.-]*$/.test(chart))
    .map((wanted) => {
      const versions = locked.filter(({ chart }) => chart === wanted.chart).map(({ version }) => version);
      // Helm is more lenient with pre-releases than this library.
      const isJudgeable =
        validRange(toRange(wanted.version)) !== null && !/\d-\w/.test(wanted.version + versions.join());
      const version =
        newestIn(wanted.version, versions) ??
        (isJudgeable
          ? undefined
          : versions.find((one) => one === wanted.version || !isPinned(wanted.version, false)));
      if (locked.length === 0 || version !== undefined)
        return { ...wanted, version: version ?? wanted.version };
      throw new InputError(
        `The lock file of the chart ${name} does not have ${wanted.chart} ${wanted.version}, so Helm refuses to fetch its dependencies.`,
        'Run helm dependency update, and commit the lock file.',
      );
    });
  return unique(missing);
}

export interface LoadedChart {
  readonly files: ChartFiles;
  readonly digest: string;
  readonly origin: RenderedRelease['chart']['origin'];
}

export function refOf({ address, revision }: Release): ChartRef {
  return { ...address, version: revision };
}

/** What the chart may be called in `--charts`. */
export function suppliedNames(ref: ChartRef): string[] {
  const version = ref.version.replace(/^v/, '');
  return [ref.version, version, `v${version}`].map((one) =>
    `${chartNameOf(ref)}-${one}`.replace(/[/\\]/g, '_'),
  );
}

const MAX_DEPENDENCY_DEPTH = 8;

/** Finds charts: in `--charts`, in the cache, or where they are published. Each is looked for once. */
export class ChartStore {
  private readonly cache: Cache<[path: string, base64: string][]>;
  private readonly charts = new Map<string, Promise<LoadedChart>>();

  /** `mustRefetch` picks the charts for which the cache may not answer while their repository does. */
  public constructor(
    private readonly tools: Toolbox,
    private readonly mustRefetch: (ref: ChartRef) => boolean = () => false,
  ) {
    this.cache = new Cache(join(tools.cacheDir, 'charts'));
  }

  public chartOf(release: Release): Promise<LoadedChart> {
    const { localChart: folder, localTop, chartName, chartDefaults, suppliedFrom } = release;
    if (folder === undefined)
      return suppliedFrom === undefined
        ? this.get(refOf(release))
        : this.supplied(refOf(release), suppliedFrom);
    return cached(this.charts, `${String(chartDefaults !== undefined)} ${folder}`, async () => {
      const files = new Map(await this.withDependencies(folder, localTop ?? folder, chartName));
      if (chartDefaults) files.set('values.yaml', Buffer.from(toYaml(chartDefaults)));
      return toChart(files, 'folder');
    });
  }

  public get(ref: ChartRef): Promise<LoadedChart> {
    const { charts } = this.tools.options;
    return cached(this.charts, canonical(ref), () =>
      charts === undefined ? this.fetch(ref) : this.supplied(ref, charts),
    );
  }

  private async supplied(ref: ChartRef, charts: string): Promise<LoadedChart> {
    const prefix = `${chartNameOf(ref)}-`;
    const offered = (existsSync(charts) ? readdirSync(charts) : []).filter((one) => one.startsWith(prefix));
    const newest = newestIn(
      ref.version,
      offered.map((one) => one.slice(prefix.length).replace(/\.tgz$/, '')),
    );
    const [stem = '', ...others] = [ref, { ...ref, version: newest ?? ref.version }].flatMap(suppliedNames);
    for (const path of [stem, ...others].map((one) => resolve(charts, one))) {
      if (existsSync(`${path}.tgz`))
        return toChart(await readArchive(`${path}.tgz`, describeChart(ref)), 'archive');
      if (existsSync(path))
        return toChart(await this.withDependencies(path, path, describeChart(ref)), 'folder');
    }
    throw new FetchFailure(
      `${describeChart(ref)} is not in ${charts}.`,
      `Put it there as ${stem}.tgz or ${stem}/.`,
    );
  }

  private async fetch(ref: ChartRef): Promise<LoadedChart> {
    const key = canonical(ref);
    const isFixed = isPinned(ref.version, isInGit(ref));
    const entry = isFixed || this.tools.isOffline ? this.cache.get(key) : undefined;
    const stored = entry && new Map(entry.map(([path, content]) => [path, Buffer.from(content, 'base64')]));
    // A commit cannot change.
    if (stored && isFixed && (isCommit(ref.version) || !this.mustRefetch(ref)))
      return toChart(stored, 'cache');
    try {
      const files = await this.download(ref);
      this.cache.set(
        key,
        Array.from(files, ([path, content]) => [path, content.toString('base64')]),
      );
      return toChart(files, 'published');
    } catch (error) {
      if (stored && error instanceof Unreachable) return toChart(stored, 'stale');
      throw error;
    }
  }

  private async download(ref: ChartRef): Promise<ChartFiles> {
    if (!isInGit(ref)) return pullChart(this.tools, ref);
    const top = await checkOut(this.tools, ref.repo, ref.version, describeChart(ref));
    return this.withDependencies(join(top, ref.path ?? ''), top, describeChart(ref));
  }

  /** Adds what `helm dependency build` would, as Argo CD does for a chart in Git, but through this store. */
  private async withDependencies(folder: string, top: string, name: string, depth = 0): Promise<ChartFiles> {
    if (depth > MAX_DEPENDENCY_DEPTH)
      throw new Failure(`The chart ${name} depends on itself.`, 'Check its Chart.yaml.');
    const files = new Map(await readFolder(folder, top, name));
    const added = await Promise.all(
      missingDependencies(files, name).map(async (ref) => {
        const dependency = ref.repo.startsWith('file://')
          ? await this.withDependencies(
              resolve(folder, ref.repo.slice('file://'.length)),
              top,
              ref.chart,
              depth + 1,
            )
          : (await this.get(ref)).files;
        return [ref.chart, dependency] as const;
      }),
    );
    for (const [index, [chart, dependency]] of added.entries()) {
      // Aliases may name two versions of one chart.
      const place = files.has(`charts/${chart}/Chart.yaml`) ? `${chart}-${index}` : chart;
      for (const [path, content] of dependency) files.set(`charts/${place}/${path}`, content);
    }
    return files;
  }
}

function toChart(files: ChartFiles, origin: LoadedChart['origin']): LoadedChart {
  return { files, digest: digestOf(files), origin };
}
