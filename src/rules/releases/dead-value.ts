import type { Rule } from '../../../core/rule';

export const deadValue: Rule = {
  id: 'dead-value',
  stage: 'check',
  severity: 'error',
  why: "The chart renders the same when the value is removed and when it is changed, so the value does nothing. It is an error when the chart does not know the key, or for a driver's known pitfall. Otherwise, as for a key of a feature that is switched off, it is a warning.",
  fix: 'Use the suggested key, switch the feature on, or remove the value.',
};
