import type { Rule } from '../../../core/model/rule';

export const broadWaiver: Rule = {
  id: 'broad-waiver',
  stage: 'input',
  severity: 'warning',
  why: 'A waiver for a risk of `diff` that has no `change` also accepts every later change to its target.',
  fix: 'Add the `change` that the finding names.',
};
