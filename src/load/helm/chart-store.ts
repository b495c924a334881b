import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import maxSatisfying from 'semver/ranges/max-satisfying';
import validRange from 'semver/ranges/valid';
import { canonical, unique, type Data } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { chartNameOf, type Release } from '../../../core/model/release';
import * as read from '../../../core/read';
import { isCommit, isPinned } from '../../../core/versions';
import { toYaml } from '../../../core/yaml-text';
import {
  dependenciesIn,
  readArchive,
  readFolder,
  subchartsOf,
  toChart,
  yamlFile,
  type ChartFiles,
  type LoadedChart,
} from './chart-files';
import {
  checkOut,
  describeChart,
  FetchFailure,
  isInGit,
  pullChart,
  Unreachable,
  type ChartRef,
} from './download';
import { noteLastCopy, resolveRevision } from './git-remote';
import type { Toolbox } from './toolbox';

type Subchart = ChartRef & { readonly chart: string };

/** Helm's ranges may have commas, and an empty range matches any release. */
const toRange = (range: string): string => range.replaceAll(',', ' ');

function newestIn(range: string, versions: readonly string[]): string | undefined {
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

export function refOf({ address, revision }: Release): ChartRef {
  return { ...address, version: revision };
}

export function suppliedNames(ref: ChartRef): string[] {
  const version = ref.version.replace(/^v/, '');
  return [ref.version, version, `v${version}`].map((spelling) =>
    `${chartNameOf(ref)}-${spelling}`.replace(/[/\\]/g, '_'),
  );
}

interface StoredChart {
  readonly files: readonly (readonly [path: string, base64: string])[];
  /** The commit that a chart from Git was read from. */
  readonly commit?: string;
}

/** Argo CD keeps a Helm chart by its exact version. For an `oci://` source, it asks what the tag refers to each time. */
function isPublishedOnce({ chart, version }: ChartRef): boolean {
  return chart === undefined ? version.startsWith('sha256:') : isPinned(version, false);
}

const MAX_DEPENDENCY_DEPTH = 8;

/** Finds charts: in `--charts`, in the cache, or where they are published. Each is looked for once. */
export class ChartStore {
  /** `mustRefetch` picks the cached charts that are fetched again if their repository answers. */
  public constructor(
    private readonly tools: Toolbox,
    private readonly mustRefetch: (ref: ChartRef) => boolean = () => false,
  ) {}

  public chartOf(release: Release): Promise<LoadedChart> {
    const { localChart: folder, localTop, chartName, chartDefaults, suppliedFrom } = release;
    if (folder === undefined) return this.get(refOf(release), suppliedFrom);
    return this.tools.once(`local-chart ${String(chartDefaults !== undefined)} ${folder}`, async () => {
      const files = new Map(await this.withDependencies(folder, localTop ?? folder, chartName));
      if (chartDefaults) files.set('values.yaml', Buffer.from(toYaml(chartDefaults)));
      return toChart(files, 'folder');
    });
  }

  /** `charts` is a folder that supplies the chart, in place of the network. */
  public get(ref: ChartRef, charts = this.tools.options.charts): Promise<LoadedChart> {
    return this.tools.once(`chart ${canonical([ref, charts])}`, () =>
      charts === undefined ? this.fetch(ref) : this.supplied(ref, charts),
    );
  }

  private async supplied(ref: ChartRef, charts: string): Promise<LoadedChart> {
    const prefix = `${chartNameOf(ref)}-`;
    const offered = (existsSync(charts) ? readdirSync(charts) : []).filter((name) => name.startsWith(prefix));
    const versions = offered.map((name) => name.slice(prefix.length).replace(/\.tgz$/, ''));
    const newest = newestIn(ref.version, versions);
    const [stem = '', ...others] = [ref, { ...ref, version: newest ?? ref.version }].flatMap(suppliedNames);
    for (const path of [stem, ...others].map((name) => resolve(charts, name))) {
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
    const cache = this.tools.cache<StoredChart>('charts');
    const key = canonical(['chart', ref]);
    const entry = cache.get(key);
    const stored = entry && new Map(entry.files.map(([path, text]) => [path, Buffer.from(text, 'base64')]));
    const inGit =
      stored && isInGit(ref) ? await resolveRevision(this.tools, ref.repo, ref.version) : undefined;
    const isCurrent = inGit ? inGit.commit === entry?.commit : isPublishedOnce(ref);
    // A commit cannot change.
    if (stored && (isCommit(ref.version) || (isCurrent && !this.mustRefetch(ref))))
      return toChart(stored, 'cache');
    const lastCopy = (files: ChartFiles): LoadedChart => {
      noteLastCopy(this.tools, `The chart ${describeChart(ref)}`, ref.repo);
      return toChart(files, 'stale');
    };
    if (stored && inGit?.isUnknown) return lastCopy(stored);
    try {
      const { files, commit } = await this.download(ref);
      const encoded = [...files].map(([path, content]) => [path, content.toString('base64')] as const);
      cache.set(key, { files: encoded, commit });
      return toChart(files, 'published');
    } catch (error) {
      // A copy of which the repository has just said that it is out of date is never used.
      if (stored && error instanceof Unreachable && (isCurrent || !inGit)) return lastCopy(stored);
      throw error;
    }
  }

  private async download(ref: ChartRef): Promise<{ files: ChartFiles; commit?: string }> {
    if (!isInGit(ref)) return { files: await pullChart(this.tools, ref) };
    const { top, commit } = await checkOut(this.tools, ref.repo, ref.version || 'HEAD', describeChart(ref));
    return { files: await this.withDependencies(join(top, ref.path ?? ''), top, describeChart(ref)), commit };
  }

  /** Reads a chart's folder, and adds the subcharts that Argo CD would fetch with `helm dependency build`. */
  private async withDependencies(folder: string, top: string, name: string, depth = 0): Promise<ChartFiles> {
    if (depth > MAX_DEPENDENCY_DEPTH)
      throw new Failure(`The chart ${name} depends on itself.`, 'Check its Chart.yaml.');
    const files = new Map(await readFolder(folder, top, name));
    const added = await Promise.all(
      missingDependencies(files, name).map(async (ref) => {
        if (!ref.repo.startsWith('file://')) return [ref.chart, (await this.get(ref)).files] as const;
        const local = resolve(folder, ref.repo.slice('file://'.length));
        return [ref.chart, await this.withDependencies(local, top, ref.chart, depth + 1)] as const;
      }),
    );
    for (const [index, [chart, dependency]] of added.entries()) {
      // Two aliases may refer to different versions of one chart.
      const place = files.has(`charts/${chart}/Chart.yaml`) ? `${chart}-${index}` : chart;
      for (const [path, content] of dependency) files.set(`charts/${place}/${path}`, content);
    }
    return files;
  }
}
