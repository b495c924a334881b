import { leadingVersion, PROGRAMS } from '../../../systems';
import { mapAt, unique, type Data } from '../../../core/data';
import { inBoth } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import { once } from '../../../core/read';
import { isPinned } from '../../../core/versions';
import { versionSteps } from '../drivers/release-changes';
import { judgeStep, type RiskyStep } from './verdict';

export interface ChartStep extends RiskyStep {
  readonly release: Release;
  readonly chart: string;
}

/** The version and the values of a chart that a release installs, be it by itself, behind a wrapper or as a subchart. */
function installed(
  chart: string,
  release: Release,
  { rendered }: Cluster,
): { version?: string; values: Data } {
  const { knownChart, chartName, installation, revision, localChart, values } = release;
  const isOwn = knownChart === chart;
  const packed = rendered.find((render) => render.release === release)?.keys.versions.get(chart);
  const tag = isOwn && installation.fromGit && !localChart && isPinned(revision, true) ? revision : undefined;
  // A wrapper often has the name of the chart that it wraps, and a version of its own.
  const inside = isOwn || chartName !== chart || chart in values ? packed : undefined;
  const stated = isOwn ? (installation.version ?? tag) : undefined;
  // A range tells only the least version, unless the chart is at hand.
  const version = stated !== undefined && isPinned(stated, true) ? stated : (inside ?? stated);
  return {
    version: leadingVersion(version ?? ''),
    values: isOwn ? installation.values : mapAt(values, [chart]),
  };
}

/** The steps of the programs whose version is their chart's. */
export const chartSteps = once((comparison: Comparison): ChartStep[] =>
  inBoth(comparison.releases).flatMap(({ before, after }) => {
    const steps = PROGRAMS.flatMap((program) =>
      (program.charts ?? []).flatMap((chart) => {
        const from = installed(chart, before, comparison.before).version;
        const { version: to, values } = installed(chart, after, comparison.after);
        const verdict = from && to && judgeStep(program, { from, to, values });
        return verdict ? { ...verdict, release: after, chart } : [];
      }),
    );
    return unique(steps, ({ program, effect }) => program.name + effect);
  }),
);

/** The changes of a chart's version of which `version-step` has nothing to say. */
export function otherChartSteps(comparison: Comparison): ReturnType<typeof versionSteps> {
  const judged = new Set(chartSteps(comparison).map(({ release }) => release));
  return versionSteps(comparison).filter(({ subject }) => !judged.has(subject));
}
