import type { Rule } from '../../../core/model/rule';

export const classConflict: Rule = {
  id: 'class-conflict',
  stage: 'apply',
  severity: 'error',
  why: 'A class of this name exists, and differs in an immutable field or in one that applying would not remove.',
  fix: 'Match the cluster or choose another name. `recreate: true` has Argo CD replace the class.',
};
