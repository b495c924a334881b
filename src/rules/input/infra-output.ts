import type { Rule } from '../../../core/model/rule';

export const infraOutput: Rule = {
  id: 'infra-output',
  stage: 'input',
  severity: 'error',
  why: 'An `{ output: NAME }` has no usable value: the file or the name is missing, or the output is sensitive.',
  fix: 'Write the outputs file again with the command in the finding. A secret belongs in a Secret.',
};
