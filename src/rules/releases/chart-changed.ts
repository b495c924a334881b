import type { Rule } from '../../../core/model/rule';

export const chartChanged: Rule = {
  id: 'chart-changed',
  stage: 'check',
  severity: 'error',
  why: 'The content of a pinned chart version is not what `stowage.lock` recorded. Argo CD would deploy it unreviewed.',
  fix: 'Find out what changed, then run `stowage lock`.',
};
