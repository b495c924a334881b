import type { Rule } from '../../../core/model/rule';
import { majorOf } from '../../../core/versions';
import { otherChartSteps } from '../versions/chart-steps';

export const majorUpgrade: Rule = {
  id: 'major-upgrade',
  stage: 'diff',
  severity: 'warning',
  why: 'A major version may need steps of its own.',
  fix: "Read the chart's upgrade notes.",
  change: (comparison) =>
    otherChartSteps(comparison)
      .filter(({ states: [old, fresh] }) => majorOf(fresh) > majorOf(old))
      .map((step) => ({
        ...step,
        message: `${step.subject.chartName} goes from ${step.states.join(' to ')}, a new major version.`,
        hint: 'Read its upgrade notes.',
      })),
};
