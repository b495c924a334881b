import type { Rule } from '../../../core/model/rule';
import { withHealthSetting } from './waves-do-not-wait';

/** A line of the check that Stowage 0.1 printed, which waits for ever. */
const UNBOUNDED = 'return { status = health.status, message = health.message }';

export const wavesHoldFixes: Rule = {
  id: 'waves-hold-fixes',
  stage: 'status',
  severity: 'warning',
  why: 'The health check for Applications has no time limit. While the root waits for an unhealthy child it syncs nothing newer, not even the revert.',
  fix: 'Replace the setting in `argocd-cm` with the one in the finding.',
  live: ({ desired, healthCheck }) => {
    const message =
      "Argo CD's health check for Applications waits without end, so one unhealthy child keeps the root from syncing its fix.";
    return healthCheck?.script.includes(UNBOUNDED) ? [withHealthSetting(desired, message)] : [];
  },
};
