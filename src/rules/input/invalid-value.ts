import type { Rule } from '../../../core/rule';

export const invalidValue: Rule = {
  id: 'invalid-value',
  stage: 'input',
  severity: 'error',
  why: 'A value is missing, has the wrong type or form, or does not fit with its neighbours.',
  fix: 'The finding says what is allowed.',
};
