import type { Rule } from '../../../core/rule';

export const argocdVersion: Rule = {
  id: 'argocd-version',
  stage: 'synth',
  severity: 'error',
  why: "The cluster's Argo CD does not know this field or option, and would drop it in silence.",
  fix: 'Remove it, or upgrade Argo CD and raise `argocd.version`.',
};
