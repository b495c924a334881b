import { IN_CLUSTER } from '../../core/argocd/names';
import { inBoth, type Pair } from '../../core/fate/transition';
import type { Comparison } from '../../core/model/comparison';
import type { Release, Render } from '../../core/model/release';

/** A chart that an Application installs in another version. */
export interface ChartChange {
  /** The target of the Application. */
  readonly application: string;
  readonly chart: string;
  readonly before: string;
  readonly after: string;
  readonly clusters: readonly string[];
}

type Step = Pick<ChartChange, 'chart' | 'before' | 'after'>;

/** A chart in Git keeps its revision when its Chart.yaml, or a dependency there, gets another version. */
function stepsInside({ before, after }: Pair<Render> = {}): Step[] {
  if (before?.state !== 'rendered' || after?.state !== 'rendered') return [];
  const oldVersions = before.keys.versions;
  return [...after.keys.versions].flatMap(([chart, version]) => {
    const old = oldVersions.get(chart) ?? version;
    return old === version ? [] : { chart, before: old, after: version };
  });
}

function stepsOf({ before, after }: Required<Pair<Release>>, renders?: Pair<Render>): Step[] {
  if (before.revision === after.revision) return stepsInside(renders);
  const isSame = before.chartName === after.chartName;
  const versionOf = ({ chartName, revision }: Release): string =>
    `${isSame ? '' : `${chartName} `}${revision || 'HEAD'}`;
  return [{ chart: after.chartName, before: versionOf(before), after: versionOf(after) }];
}

export function chartChangesOf({ releases, renders, after: { facts } }: Comparison): ChartChange[] {
  const rendersByRelease = new Map(renders.map((pair) => [pair.after?.release, pair]));
  return inBoth(releases)
    .filter(({ after }) => after.cluster === facts.name)
    .flatMap((pair) =>
      stepsOf(pair, rendersByRelease.get(pair.after)).map((step) => ({
        application: pair.after.target,
        ...step,
        clusters: [facts.name || IN_CLUSTER.name],
      })),
    );
}
