import type { Rule } from '../../../core/model/rule';

export const classMismatch: Rule = {
  id: 'class-mismatch',
  stage: 'apply',
  severity: 'error',
  why: 'Read back after it was applied, the class is missing or is not what its file says.',
  fix: 'Find what else writes it, such as an admission webhook or a chart.',
};
