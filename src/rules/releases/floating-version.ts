import type { Rule } from '../../../core/rule';

export const floatingVersion: Rule = {
  id: 'floating-version',
  stage: 'synth',
  severity: 'error',
  why: 'With `latest`, a range or a branch, the driver changes without a pull request.',
  fix: 'Name one version, `X.Y.Z`, or a 40-digit commit, and let Renovate propose upgrades.',
};
