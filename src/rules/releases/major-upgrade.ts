import type { Rule } from '../../../core/model/rule';
import { majorOf } from '../../../core/versions';
import { versionSteps } from '../drivers/release-changes';

export const majorUpgrade: Rule = {
  id: 'major-upgrade',
  stage: 'diff',
  severity: 'warning',
  why: 'A major version may need steps of its own.',
  fix: "Read the chart's upgrade notes.",
  change: (comparison) =>
    versionSteps(comparison)
      .filter(({ states: [old, fresh] }) => majorOf(fresh) > majorOf(old))
      .map((step) => ({
        ...step,
        message: `${step.subject.chartName} goes from ${step.states.join(' to ')}, a new major version.`,
        hint: 'Read its upgrade notes.',
      })),
};
