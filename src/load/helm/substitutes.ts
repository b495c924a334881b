import { textAt } from '../../../core/data';
import { chartNameOf, type Release } from '../../../core/model/release';
import { isPinned } from '../../../core/versions';
import { toYaml } from '../../../core/yaml-text';
import {
  dependenciesIn,
  subchartsOf,
  toChart,
  yamlFile,
  type ChartFiles,
  type LoadedChart,
} from './chart-files';
import { ChartStore } from './chart-store';
import { describeChart, type ChartRef } from './download';
import { FetchFailure } from './fetch-failure';
import { noteLastCopy } from './git-remote';
import type { Toolbox } from './toolbox';

/** The repositories that a release and its dependencies come from. */
export function repositoriesOf({ address }: Release, { files }: LoadedChart): string[] {
  return [address.repo, ...dependenciesIn(files).flatMap((entry) => textAt(entry, 'repository') ?? [])];
}

/** What a release has fetched, by name: its dependencies, and its chart unless that is in the checkout. */
export function fetchedParts(release: Release, { files }: LoadedChart): [name: string, ChartFiles][] {
  const dependencies = subchartsOf(files).map((subchart): [string, ChartFiles] => [
    textAt(yamlFile(subchart, 'Chart.yaml'), 'name') ?? '',
    subchart,
  ]);
  return release.localChart === undefined ? [...dependencies, [release.chartName, files]] : dependencies;
}

/** Helm picks a dependency by its version too, and templates may print it. */
function withVersion(files: ChartFiles, { chart, version }: ChartRef): ChartFiles {
  if (chart === undefined || !isPinned(version, false)) return files;
  const metadata = toYaml({ ...yamlFile(files, 'Chart.yaml'), version });
  return new Map(files).set('Chart.yaml', Buffer.from(metadata));
}

/** For a chart that can no longer be fetched, it gives the last copy in the cache, or else the successor of that name. */
export class SubstitutingStore extends ChartStore {
  public constructor(
    tools: Toolbox,
    private readonly successors: ReadonlyMap<string, ChartFiles> = new Map(),
  ) {
    super(tools);
  }

  public override async get(ref: ChartRef, charts?: string): Promise<LoadedChart> {
    try {
      return await super.get(ref, charts);
    } catch (error) {
      if (!(error instanceof FetchFailure)) throw error;
      const copy = this.lastCopyOf(ref);
      if (copy) {
        noteLastCopy(this.tools, `The chart ${describeChart(ref)}`, ref.repo);
        return copy;
      }
      const successor = this.successors.get(chartNameOf(ref));
      if (!successor) throw error;
      return toChart(withVersion(successor, ref), 'cache');
    }
  }
}
