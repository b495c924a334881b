import type { Rule } from '../../../core/model/rule';

export const notAdopted: Rule = {
  id: 'not-adopted',
  stage: 'adopt',
  severity: 'warning',
  why: 'A cluster file cannot hold the object without changing it, so it stays with its present owner.',
  fix: 'Keep its manifest where it is, or remove the cause that the finding names and adopt again.',
};
