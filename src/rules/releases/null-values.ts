import type { Rule } from '../../../core/rule';

export const nullValues: Rule = {
  id: 'null-values',
  stage: 'synth',
  severity: 'info',
  why: 'A client-side apply strips nulls from `valuesObject`, so these values go out as a `helm.values` string.',
  fix: 'Nothing is wrong. Without the null, they go out as `valuesObject` again.',
};
