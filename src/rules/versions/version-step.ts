import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import { unique, type Path } from '../../../core/data';
import { inBoth, type Pair } from '../../../core/fate/transition';
import type { Subject } from '../../../core/finding';
import type { Image } from '../../../core/kubernetes/image';
import { isPersistent, isSameStore, overlaps, type Mount } from '../../../core/kubernetes/mounts';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { isPinned } from '../../../core/versions';
import { dataKindOf, leadingVersion, PROGRAMS, versionOf } from '../../../systems';
import type { Program } from '../../../systems/common/program';
import { order, type Step, type StepLimit } from '../../../systems/common/steps';
import { containerChangesOf, type ContainerChange } from '../containers/changes';
import { dataMountsOf, likelyDataOf, type Instance } from '../containers/instance';
import { renderOf } from '../drivers/setups';

/** A version change that a program's data does not survive, or may not survive. */
export interface RiskyStep extends Omit<StepLimit, 'when'> {
  readonly program: Program;
  readonly step: Pick<Step, 'from' | 'to' | 'replaced'>;
  /** The new tag, if it floats. `step.to` is then only the lowest version that the tag can stand for. */
  readonly floatingTag?: string;
}

function judgeStep(program: Program, step: Step): RiskyStep | undefined {
  const limit =
    step.from === step.to && !step.replaced ? undefined : program.steps.find(({ when }) => when(step));
  return limit && { ...limit, program, step };
}

/** A step in which the old or the new tag or digest shows no version. */
function unknownStep(program: Program, from: string, to: string): RiskyStep {
  return {
    program,
    step: { from, to },
    severity: 'warning',
    effect: 'Git does not show both versions, so it cannot say whether the data can follow.',
    safeWay: 'Look up the version that runs, and name it in the tag.',
  };
}

/** `cause` is what changes the version, such as `The chart longhorn`. */
function toRisk(risky: RiskyStep, subject: Subject, cause: string, at?: Path): Risk {
  const { program, step, severity, effect, safeWay, floatingTag } = risky;
  const to = floatingTag ? `${floatingTag}, which is ${step.to} or later` : step.to;
  const event = step.replaced
    ? `replaces ${step.replaced} ${step.from} with ${program.name} ${to}`
    : `takes ${program.name} from ${step.from} to ${to}`;
  return {
    subject,
    states: [step.replaced, program.name, step.from, floatingTag ?? step.to],
    at,
    severity,
    message: `${cause} ${event}. ${effect}`,
    hint: severity === 'warning' ? safeWay : `${safeWay} ${WAIT_BETWEEN_MERGES}`,
  };
}

const nameOf = ({ tag, digest }: Image): string => [tag, digest?.slice(0, 19)].filter(Boolean).join('@');

/** The mount that holds a container's data. If it is unknown, every mount that may hold data is returned. */
function dataOf(instance: Instance): Mount[] {
  const place = instance.folders[0]?.place;
  return place ? [place].filter(isPersistent) : likelyDataOf(instance);
}

/** Whether the new container gets the files that the old container wrote. */
function inheritsData({ before, after }: ContainerChange): boolean {
  return dataOf(before).some((mount) =>
    dataMountsOf(after).some((other) =>
      (mount.store.type === 'claim' ? isSameStore : overlaps)(mount, other),
    ),
  );
}

function judgeImages(program: Program, { before, after }: ContainerChange): RiskyStep | undefined {
  const { launch } = after;
  const { image: oldImage, version: from } = before.launch;
  const to = launch.version;
  const replaced = before.program === program ? undefined : before.program?.name;
  if (replaced !== undefined && !program.replaces?.includes(replaced)) return undefined;
  if (from && to) return judgeStep(program, { from, to, replaced, launch });
  const isSame =
    oldImage.digest && launch.image.digest
      ? oldImage.digest === launch.image.digest
      : oldImage.tag === launch.image.tag;
  if (isSame && !replaced) return undefined;
  const least = launch.image.tag === 'latest' ? program.latest : undefined;
  const risky =
    from && least && order(from, least) < 0 && judgeStep(program, { from, to: least, replaced, launch });
  if (risky) return { ...risky, floatingTag: 'latest' };
  return unknownStep(program, from ?? nameOf(oldImage), to ?? nameOf(launch.image));
}

/** The risky step that a container's new image makes, if the container has data that must follow it. */
export function imageStep(change: ContainerChange): RiskyStep | undefined {
  const { before, after } = change;
  const { program } = after;
  if (!program?.steps.length || !before.program || (program.folders && !inheritsData(change)))
    return undefined;
  const risky = judgeImages(program, change);
  const [folder] = before.folders;
  const isOnVolume = !program.folders || (folder ? folder.place : !before.isScripted);
  if (!risky || isOnVolume) return risky;
  const effect = `${risky.effect} Git does not show that its volume holds this data.`;
  return { ...risky, severity: 'warning', effect };
}

interface ChartStep extends RiskyStep {
  readonly release: Release;
  readonly chart: string;
}

/** The version of a chart that a release installs: directly, through a wrapper chart or as a subchart. */
function installedVersion(chart: string, release: Release, cluster: Cluster): string | undefined {
  const { knownChart, chartName, installation, revision, localChart, values } = release;
  const isTopChart = knownChart === chart;
  const packed = renderOf(release, cluster)?.keys.versions.get(chart);
  const tag =
    isTopChart && installation.fromGit && !localChart && isPinned(revision, true) ? revision : undefined;
  // A wrapper often has the name of the chart that it wraps, and a version of its own.
  const inside = isTopChart || chartName !== chart || chart in values ? packed : undefined;
  const stated = isTopChart ? (installation.version ?? tag) : undefined;
  // A version range gives only a lower bound, so the version of the downloaded chart is preferred.
  const version = stated !== undefined && isPinned(stated, true) ? stated : (inside ?? stated);
  return leadingVersion(version ?? '');
}

/** The steps of the programs whose version is their chart's. */
const chartSteps = once((comparison: Comparison): ChartStep[] =>
  inBoth(comparison.releases).flatMap(({ before, after }) => {
    const steps = PROGRAMS.flatMap((program) =>
      (program.charts ?? []).flatMap((chart) => {
        const from = installedVersion(chart, before, comparison.before);
        const to = installedVersion(chart, after, comparison.after);
        const risky = from && to && judgeStep(program, { from, to });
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
  why: "A database or a storage system gets a version that cannot use its stored data, through an image tag, a chart version or an operator's field. It is a warning if the upgrade works but cannot be undone, or if Git does not show the versions.",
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
