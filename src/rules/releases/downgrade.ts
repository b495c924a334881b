import type { Rule } from '../../../core/model/rule';
import { compareVersions } from '../../../core/versions';
import { versionSteps } from '../drivers/release-changes';

export const downgrade: Rule = {
  id: 'downgrade',
  stage: 'diff',
  severity: 'warning',
  why: 'An older driver may not read what the newer one wrote.',
  fix: "Read the driver's release notes.",
  change: (comparison) =>
    versionSteps(comparison)
      .filter(({ states }) => compareVersions(...states) > 0)
      .map((step) => ({
        ...step,
        message: `${step.subject.chartName} goes back from ${step.states.join(' to ')}, which may not read what the newer one wrote.`,
        hint: 'Read its release notes.',
      })),
};
