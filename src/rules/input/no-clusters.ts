import type { Rule } from '../../../core/model/rule';

export const noClusters: Rule = {
  id: 'no-clusters',
  stage: 'input',
  severity: 'error',
  why: 'With no cluster, `dist/` would be emptied, and a commit of that is rarely what was meant.',
  fix: 'Add a file to `clusters/`, or a `Cluster` to the app that `entry` names.',
};
