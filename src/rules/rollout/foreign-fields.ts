import type { Rule } from '../../../core/model/rule';

export const foreignFields: Rule = {
  id: 'foreign-fields',
  stage: 'apply',
  severity: 'warning',
  why: 'Another tool wrote the object. Its fields are overwritten where `dist/` differs, and stay where `dist/` is silent.',
  fix: 'Retire the other tool, and declare or remove what it set.',
};
