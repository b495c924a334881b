import type { Rule } from '../../../core/model/rule';

export const conflictingValue: Rule = {
  id: 'conflicting-value',
  stage: 'synth',
  severity: 'error',
  why: '`values`, `parameters` or an annotation overrides a typed prop, so the file says two things.',
  fix: 'Remove one of the two.',
};
