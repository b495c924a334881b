import type { Rule } from '../../../core/rule';

export const wavesDoNotWait: Rule = {
  id: 'waves-do-not-wait',
  stage: 'status',
  severity: 'warning',
  why: 'Argo CD has no health check for Applications unless it is given one, so `dependsOn` orders only their creation.',
  fix: 'Add the setting in the finding to the ConfigMap `argocd-cm`.',
};
