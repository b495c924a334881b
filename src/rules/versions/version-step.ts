import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import { mapAt, unique, type Data } from '../../../core/data';
import { inBoth, type Pair } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { isPinned } from '../../../core/versions';
import { dataKindOf, leadingVersion, PROGRAMS, versionOf } from '../../../systems';
import { containerChangesOf } from '../containers/changes';
import { imageStep, judgeStep, toRisk, unknownStep, type RiskyStep } from './steps';

interface ChartStep extends RiskyStep {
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
  const isTopChart = knownChart === chart;
  const packed = rendered.find((render) => render.release === release)?.keys.versions.get(chart);
  const tag =
    isTopChart && installation.fromGit && !localChart && isPinned(revision, true) ? revision : undefined;
  // A wrapper often has the name of the chart that it wraps, and a version of its own.
  const inside = isTopChart || chartName !== chart || chart in values ? packed : undefined;
  const stated = isTopChart ? (installation.version ?? tag) : undefined;
  // A version range tells only the least version, so that of the downloaded chart is better.
  const version = stated !== undefined && isPinned(stated, true) ? stated : (inside ?? stated);
  return {
    version: leadingVersion(version ?? ''),
    values: isTopChart ? installation.values : mapAt(values, [chart]),
  };
}

/** The steps of the programs whose version is their chart's. */
const chartSteps = once((comparison: Comparison): ChartStep[] =>
  inBoth(comparison.releases).flatMap(({ before, after }) => {
    const steps = PROGRAMS.flatMap((program) =>
      (program.charts ?? []).flatMap((chart) => {
        const from = installed(chart, before, comparison.before).version;
        const { version: to, values } = installed(chart, after, comparison.after);
        const risky = from && to && judgeStep(program, { from, to, values });
        return risky ? { ...risky, release: after, chart } : [];
      }),
    );
    return unique(steps, ({ program, effect }) => program.name + effect);
  }),
);

const keyOf = (where: unknown, { program, effect }: RiskyStep): string =>
  [where, program.name, effect].join(' ');

function byImages(comparison: Comparison): Risk[] {
  const chartKeys = new Set(chartSteps(comparison).map((step) => keyOf(step.release.target, step)));
  const steps = containerChangesOf(comparison).flatMap((change) => {
    const risky = imageStep(change);
    const { workload } = change.after;
    if (!risky) return [];
    // A driver runs its image in several workloads, which take one step together.
    const id = `${workload.namespace}/${workload.target}`;
    const key = keyOf(risky.program.folders ? id : (workload.owner?.target ?? id), risky);
    return chartKeys.has(key) ? [] : { key, risk: toRisk(risky, workload, workload.target) };
  });
  return unique(steps, ({ key }) => key).map(({ risk }) => risk);
}

function byOperator({ before, after }: Required<Pair<Resource>>): Risk[] {
  const [oldVersions = [], newVersions = []] = [before, after].map(({ object }) =>
    dataKindOf(object)?.versions?.(object),
  );
  const risks = newVersions.flatMap(({ program: programId, version, field, upgradesInPlace }) => {
    const program = PROGRAMS.find(({ name }) => name.toLowerCase() === programId);
    const earlier = oldVersions.filter((programVersion) => programVersion.program === programId);
    const written = (earlier.find((programVersion) => programVersion.field === field) ?? earlier[0])?.version;
    if (!program || written === undefined || written === version) return [];
    const [from, to] = [written, version].map((tag) => versionOf(program, { repository: '', tag }));
    const risky =
      from && to ? judgeStep(program, { from, to, upgradesInPlace }) : unknownStep(program, written, version);
    return risky ? toRisk(risky, after, `${field} of ${after.target}`) : [];
  });
  return unique(risks, ({ hint }) => hint);
}

export const versionStep = defineRule('version-step', 'diff', {
  why: "A database or a storage system goes to a version that its data cannot follow, by an image's tag, a chart's version or an operator's field. A step that works but has no way back, or whose versions Git does not tell, is a warning.",
  fix: `Keep the old version, or take a backup and then the steps that the program supports, one merge for each. ${WAIT_BETWEEN_MERGES}`,
  change: (comparison) => [
    ...chartSteps(comparison).map((step) => ({
      ...toRisk(step, step.release, `The chart ${step.chart}`, ['version']),
      supersedes: ['downgrade', 'major-upgrade'],
    })),
    ...byImages(comparison),
    ...inBoth(comparison.objects).flatMap(byOperator),
  ],
});
