import type { Rule } from '../../../core/model/rule';

export const unpushed: Rule = {
  id: 'unpushed',
  stage: 'apply',
  severity: 'error',
  why: 'Argo CD syncs `repo.revision`. It would undo whatever was applied from other files.',
  fix: 'Commit and push, or fetch and pull. `--unpushed` goes on without the Applications that read this repository.',
};
