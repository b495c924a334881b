import type { Rule } from '../../../core/rule';

export const wavesHoldFixes: Rule = {
  id: 'waves-hold-fixes',
  stage: 'status',
  severity: 'warning',
  why: 'The health check for Applications has no time limit. While the root waits for an unhealthy child it syncs nothing newer, not even the revert.',
  fix: 'Replace the setting in `argocd-cm` with the one in the finding.',
};
