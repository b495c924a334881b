import type { Rule } from '../../../core/model/rule';

export const wrongRepoPath: Rule = {
  id: 'wrong-repo-path',
  stage: 'check',
  severity: 'error',
  why: '`repo.path` is not the folder in which Git has `stowage.yaml`. Argo CD would sync another folder than the one that is reviewed.',
  fix: 'Set `repo.path` to that folder. Waive it if the files are published to another repository.',
};
