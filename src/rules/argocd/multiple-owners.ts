import type { Rule } from '../../../core/rule';

export const multipleOwners: Rule = {
  id: 'multiple-owners',
  stage: 'check',
  severity: 'error',
  why: 'Two Applications sync one object. They undo each other, and removing either deletes it.',
  fix: 'Switch the object off in one chart. For a namespace that a chart makes, set `managed: false`.',
};
