import type { Cluster } from '../../../core/model/cluster';
import { HEALTH_CHECK_KEY, liveSubject } from '../../../core/model/live-cluster';
import { defineRule, type Observation } from '../../../core/model/rule';

/*
 * While a wave waits, the root syncs nothing newer, not even a revert. So only an Application's first rollout is waited
 * for, and for five minutes at most. The root is one of its own resources, and must not wait for itself. Right after the
 * first sync, the status is still that of before, and says OutOfSync.
 */
const SETTING = `${HEALTH_CHECK_KEY}: |
  local os = require("os")
  local status = obj.status or {}
  local isSynced = (status.sync or {}).status == "Synced"
  local rollouts = #(status.history or {})
  local isNew = (obj.metadata.creationTimestamp or "") > os.date("!%Y-%m-%dT%H:%M:%SZ", os.time() - 300)
  local isStale = rollouts == 1 and (status.reconciledAt or "") <= (status.history[1].deployedAt or "")
  local holdsWave = isNew and (obj.spec.syncPolicy or {}).automated ~= nil
    and (rollouts == 0 or (rollouts == 1 and isSynced) or isStale)
  for _, one in ipairs(status.resources or {}) do
    if one.kind == "Application" and one.name == obj.metadata.name then
      holdsWave = false
    end
  end
  if holdsWave and not (isSynced and (status.health or {}).status == "Healthy") then
    return { status = "Progressing", message = "Its first rollout is under way." }
  end
  return { status = "Healthy" }`;

function withHealthSetting(desired: Cluster, message: string): Observation {
  const hint = `Put this into the data of argocd-cm in ${desired.facts.argocd.namespace}:\n${SETTING}`;
  return { subject: liveSubject(desired, 'ConfigMap/argocd-cm'), message, hint };
}

/** A health check with this line passes on the health of an Application, however long that stays bad. */
const UNBOUNDED = 'return { status = health.status, message = health.message }';

export const wavesDoNotWait = defineRule('waves-do-not-wait', 'status', {
  severity: 'warning',
  why: 'Argo CD has no health check for Applications unless it is given one, so `dependsOn` orders only their creation.',
  fix: 'Add the setting in the finding to the ConfigMap `argocd-cm`.',
  live: ({ desired, healthCheck }) => {
    const message =
      'Argo CD has no health check for Applications, so a wave does not wait for the one before it.';
    return healthCheck && !healthCheck.isSet ? [withHealthSetting(desired, message)] : [];
  },
});

export const wavesHoldFixes = defineRule('waves-hold-fixes', 'status', {
  severity: 'warning',
  why: 'The health check for Applications has no time limit. While the root waits for an unhealthy child it syncs nothing newer, not even the revert.',
  fix: 'Replace the setting in `argocd-cm` with the one in the finding.',
  live: ({ desired, healthCheck }) => {
    const message =
      "Argo CD's health check for Applications waits without end, so one unhealthy child keeps the root from syncing its fix.";
    return healthCheck?.script.includes(UNBOUNDED) ? [withHealthSetting(desired, message)] : [];
  },
});
