import type { Rule } from '../../../core/model/rule';

export const nothingAdopted: Rule = {
  id: 'nothing-adopted',
  stage: 'adopt',
  severity: 'error',
  why: 'The input has no Helm Application or class that can be adopted, so no cluster file is written.',
  fix: 'Name the files that hold them. The other findings say why each object was left.',
};
