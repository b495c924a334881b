import type { Rule } from '../../../core/rule';

export const exponentNumber: Rule = {
  id: 'exponent-number',
  stage: 'check',
  severity: 'error',
  why: "Helm reads numbers in values as floats, and a template prints one of a million or more as `1e+06`. It is a warning when the number is one of the chart's defaults.",
  fix: 'Quote the number.',
};
