import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import { dataKindOf, PROGRAMS, versionOf } from '../../../systems';
import { unique } from '../../../core/data';
import { inBoth, type Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { containerChangesOf } from '../containers/changes';
import { chartSteps } from './chart-steps';
import { imageStep } from './image-steps';
import { toRisk, unknownStep, judgeStep, type RiskyStep } from './verdict';

const keyOf = (where: unknown, { program, effect }: RiskyStep): string =>
  [where, program.name, effect].join(' ');

function byImages(comparison: Comparison): Risk[] {
  const told = new Set(chartSteps(comparison).map((step) => keyOf(step.release.target, step)));
  const steps = containerChangesOf(comparison).flatMap((succession) => {
    const [verdict, { workload }] = [imageStep(succession), succession.after];
    if (!verdict) return [];
    // A driver runs its image in several workloads, which take one step together.
    const own = `${workload.namespace}/${workload.target}`;
    const key = keyOf(verdict.program.folders ? own : (workload.owner?.target ?? own), verdict);
    return told.has(key) ? [] : { key, risk: toRisk(verdict, workload, workload.target) };
  });
  return unique(steps, ({ key }) => key).map(({ risk }) => risk);
}

function byOperator({ before, after }: Required<Pair<Resource>>): Risk[] {
  const [old = [], fresh = []] = [before, after].map(({ object }) => dataKindOf(object)?.versions?.(object));
  const risks = fresh.flatMap(({ program: id, version, field, upgradesInPlace }) => {
    const program = PROGRAMS.find(({ name }) => name.toLowerCase() === id);
    const earlier = old.filter((programVersion) => programVersion.program === id);
    const written = (earlier.find((programVersion) => programVersion.field === field) ?? earlier[0])?.version;
    if (!program || written === undefined || written === version) return [];
    const [from, to] = [written, version].map((tag) => versionOf(program, { repository: '', tag }));
    const verdict =
      from && to ? judgeStep(program, { from, to, upgradesInPlace }) : unknownStep(program, written, version);
    return verdict ? toRisk(verdict, after, `${field} of ${after.target}`) : [];
  });
  return unique(risks, ({ hint }) => hint);
}

export const versionStep: Rule = {
  id: 'version-step',
  stage: 'diff',
  severity: 'error',
  why: "A database or a storage system goes to a version that its data cannot follow, by an image's tag, a chart's version or an operator's field. A step that works but has no way back, or whose versions Git does not tell, is a warning.",
  fix: `Keep the old version, or take a backup and then the steps that the program supports, one merge for each. ${WAIT_BETWEEN_MERGES}`,
  change: (comparison) => [
    ...chartSteps(comparison).map((step) =>
      toRisk(step, step.release, `The chart ${step.chart}`, ['version']),
    ),
    ...byImages(comparison),
    ...inBoth(comparison.objects).flatMap(byOperator),
  ],
};
