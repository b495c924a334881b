import type { Rule } from '../../../core/model/rule';

export const staleDist: Rule = {
  id: 'stale-dist',
  stage: 'input',
  severity: 'error',
  why: 'Argo CD syncs `dist/`, not the input. While the two differ, a pull request does not do what it says.',
  fix: 'Run `stowage synth` and commit the result.',
};
