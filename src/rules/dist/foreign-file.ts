import type { Rule } from '../../../core/model/rule';

export const foreignFile: Rule = {
  id: 'foreign-file',
  stage: 'input',
  severity: 'error',
  why: 'A file or link that Stowage did not write is where a generated file has to go. Stowage overwrites neither.',
  fix: 'Move or delete it.',
};
