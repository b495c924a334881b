import type { Rule } from '../../../core/rule';

export const expansionUnsupported: Rule = {
  id: 'expansion-unsupported',
  stage: 'synth',
  severity: 'warning',
  why: 'The provisioner cannot expand volumes. A resize is accepted and then hangs.',
  fix: 'Remove `allowVolumeExpansion`.',
};
