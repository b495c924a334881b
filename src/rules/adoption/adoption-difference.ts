import type { Rule } from '../../../core/model/rule';

export const adoptionDifference: Rule = {
  id: 'adoption-difference',
  stage: 'adopt',
  severity: 'info',
  why: 'The generated object differs from the input in a way that changes neither the release nor the class. It is a warning when a field is lost, a right is gained or a value may begin to count.',
  fix: 'Read it before the first sync.',
};
