import { join, resolve } from 'node:path';
import { cached, canonical } from '../../../core/data';
import { chartNameOf, type Release } from '../../../core/model/release';
import { newestInRange } from '../../../core/version-ranges';
import { isCommit, isPinned } from '../../../core/versions';
import { scratchFolder } from '../tree/cleanup';
import { fileSystemOf } from '../tree/file-system';
import { CHART_LAYER, pullArtifact } from './artifact';
import { unpackArtifact } from './artifact-files';
import { readArchive, toChart, type ChartFiles, type LoadedChart } from './chart-files';
import { Dependencies } from './dependencies';
import { describeChart, isArtifact, isInGit, pullChart, type ChartRef } from './download';
import { FetchFailure, Unreachable } from './fetch-failure';
import { checkOut } from './git-download';
import { noteLastCopy, resolveRevision } from './git-remote';
import type { Toolbox } from './toolbox';

export function refOf({ address, revision }: Release): ChartRef {
  return { ...address, version: revision };
}

export function suppliedNames(ref: ChartRef): string[] {
  const version = ref.version.replace(/^v/, '');
  return [ref.version, version, `v${version}`].map((spelling) =>
    `${chartNameOf(ref)}-${spelling}`.replace(/[/\\]/g, '_'),
  );
}

/** The archive or the folder in `charts` that supplies a version, or the newest version in a range. */
export function suppliedPath(ref: ChartRef, charts: string): string | undefined {
  const prefix = `${chartNameOf(ref)}-`;
  const files = fileSystemOf(charts);
  const offered = (files.exists(charts) ? files.entriesIn(charts) : [])
    .map(({ name }) => name)
    .filter((name) => name.startsWith(prefix));
  const versions = offered.map((name) => name.slice(prefix.length).replace(/\.tgz$/, ''));
  return [ref, { ...ref, version: newestInRange(ref.version || '*', versions) ?? ref.version }]
    .flatMap(suppliedNames)
    .flatMap((name) => [resolve(charts, `${name}.tgz`), resolve(charts, name)])
    .find((path) => files.exists(path));
}

interface StoredChart {
  readonly files: readonly (readonly [path: string, base64: string])[];
  /** The commit that a chart from Git was read from. */
  readonly commit?: string;
}

/** The number goes up whenever a chart is stored in another form, so that older entries are fetched anew. */
const cacheKeyOf = (ref: ChartRef): string => canonical(['chart', 2, ref]);

const filesOf = ({ files }: StoredChart): ChartFiles =>
  new Map(files.map(([path, text]) => [path, Buffer.from(text, 'base64')]));

/** Argo CD keeps a Helm chart by its exact version. For an `oci://` source, it asks what the tag refers to each time. */
function isPublishedOnce({ chart, version }: ChartRef): boolean {
  return chart === undefined ? /(^|@)sha256:/.test(version) : isPinned(version, false);
}

/** Finds charts: in `--charts`, in the cache, or where they are published. Each is looked for once. */
export class ChartStore {
  private readonly localCharts = new Map<string, Promise<LoadedChart>>();

  /** `mustRefetch` picks the cached charts that are fetched again if their repository answers. */
  public constructor(
    protected readonly tools: Toolbox,
    private readonly mustRefetch: (ref: ChartRef) => boolean = () => false,
  ) {}

  public chartOf(release: Release): Promise<LoadedChart> {
    const { localChart: folder, localTop, chartName, suppliedFrom } = release;
    if (folder === undefined) return this.get(refOf(release), suppliedFrom);
    return cached(this.localCharts, folder, async () =>
      toChart(await this.withDependencies(folder, localTop ?? folder, chartName), 'folder'),
    );
  }

  /** `charts` is a folder that supplies the chart, in place of the network. */
  public get(ref: ChartRef, charts = this.tools.options.charts): Promise<LoadedChart> {
    return this.tools.once(`chart ${canonical([ref, charts])}`, () =>
      charts === undefined ? this.fetch(ref) : this.supplied(ref, charts),
    );
  }

  private async supplied(ref: ChartRef, charts: string): Promise<LoadedChart> {
    const [path, name] = [suppliedPath(ref, charts), describeChart(ref)];
    if (path?.endsWith('.tgz')) return toChart(await readArchive(path, name), 'archive');
    if (path !== undefined) return toChart(await this.withDependencies(path, path, name), 'folder');
    const [stem] = suppliedNames(ref);
    throw new FetchFailure(`${name} is not in ${charts}.`, `Put it there as ${stem}.tgz or ${stem}/.`);
  }

  /** What the cache last had for a chart, whatever its repository has now. */
  protected lastCopyOf(ref: ChartRef): LoadedChart | undefined {
    const entry = this.tools.cache<StoredChart>('charts').get(cacheKeyOf(ref));
    return entry && toChart(filesOf(entry), 'stale');
  }

  private async fetch(ref: ChartRef): Promise<LoadedChart> {
    const cache = this.tools.cache<StoredChart>('charts');
    const key = cacheKeyOf(ref);
    const entry = cache.get(key);
    const stored = entry && filesOf(entry);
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
    if (isArtifact(ref)) return { files: await this.fromArtifact(ref) };
    if (!isInGit(ref)) return { files: await pullChart(this.tools, ref) };
    const { top, commit } = await checkOut(this.tools, ref.repo, ref.version || 'HEAD', describeChart(ref));
    return { files: await this.withDependencies(join(top, ref.path ?? ''), top, describeChart(ref)), commit };
  }

  private async fromArtifact(ref: ChartRef): Promise<ChartFiles> {
    const artifact = await pullArtifact(this.tools, ref.repo, ref.version);
    if (artifact.mediaType === CHART_LAYER)
      return readArchive(join(scratchFolder([['chart.tgz', artifact.content]]), 'chart.tgz'), artifact.name);
    const top = await unpackArtifact(artifact);
    return this.withDependencies(join(top, ref.path ?? ''), top, artifact.name);
  }

  private withDependencies(folder: string, top: string, name: string): Promise<ChartFiles> {
    return new Dependencies(this, this.tools).chartIn({ folder, top }, name);
  }
}
