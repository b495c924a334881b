import type { Rule } from '../../../core/model/rule';

export const entryFailed: Rule = {
  id: 'entry-failed',
  stage: 'input',
  severity: 'error',
  why: 'The TypeScript app that `entry` names threw, exports no app, or has objects that belong to no cluster.',
  fix: 'End the file with `export default app`, and make every object a descendant of a `Cluster`.',
};
