import type { Rule } from '../../../core/model/rule';
import { isPinned } from '../../../core/versions';

export const floatingVersion: Rule = {
  id: 'floating-version',
  stage: 'synth',
  severity: 'error',
  why: 'With `latest`, a range or a branch, the driver changes without a pull request.',
  fix: 'Name one version, `X.Y.Z`, or a 40-digit commit, and let Renovate propose upgrades.',
  cluster: ({ releases }) =>
    releases
      .filter(
        ({ revision, address, localChart }) => !isPinned(revision, address.path !== undefined) && !localChart,
      )
      .map((subject) => ({
        subject,
        at: ['version'],
        message: `${JSON.stringify(subject.revision)} is not one exact version, so ${subject.chartName} can change unreviewed.`,
        hint: `Write a version such as 1.2.3${subject.address.path === undefined ? '' : ', or a 40-digit commit'}.`,
      })),
};
