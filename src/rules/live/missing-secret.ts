import type { Rule } from '../../../core/rule';

export const missingSecret: Rule = {
  id: 'missing-secret',
  stage: 'status',
  severity: 'error',
  why: 'A driver or a class refers to a Secret or a key that is not there. The pod does not start, or mounts fail.',
  fix: 'Create the Secret, or correct the reference.',
};
