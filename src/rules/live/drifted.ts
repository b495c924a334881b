import type { Rule } from '../../../core/rule';

export const drifted: Rule = {
  id: 'drifted',
  stage: 'status',
  severity: 'error',
  why: 'An Application or a class in the cluster is not what `dist/` says.',
  fix: 'Push or pull, or undo the change in the cluster. An immutable field of a class needs `recreate: true`.',
};
