import { readinessOf } from '../../../core/argocd/live-application';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import type { LiveCluster } from '../../../core/model/live-cluster';
import type { Observation, Rule } from '../../../core/model/rule';

function unhealthyApplications({ desired, applications }: LiveCluster): Observation[] {
  return applications.flatMap(({ subject, name, wanted, live }) => {
    if (live === undefined) return [];
    const { state, reason } = readinessOf(live);
    if (state === 'ready') return [];
    const awaitsPerson =
      !live.automated &&
      state === 'pending' &&
      live.sync.status === 'OutOfSync' &&
      live.health.status !== 'Degraded';
    // Argo CD's message may quote the values.
    const values = desired.releases
      .filter((release) => release.application.name === name)
      .map((release) => release.values);
    const safeReason = hideSecrets(
      reason,
      [wanted?.object, values, live.object.spec],
      possibleSecrets(values),
    );
    return {
      subject,
      severity: awaitsPerson ? 'warning' : 'error',
      message: `Application ${name} is not Synced and Healthy: ${safeReason.replace(/\.$/, '')}.`,
      hint: awaitsPerson
        ? 'The Application has no automated sync. Sync it by hand.'
        : `\`argocd app get ${name}\` shows each of its resources.`,
    };
  });
}

export const unhealthyApplication: Rule = {
  id: 'unhealthy-application',
  stage: 'status',
  severity: 'error',
  why: 'The Application is not Synced and Healthy for its present spec. It is a warning while one without automated sync waits for somebody to sync it.',
  fix: "The finding has Argo CD's message.",
  live: unhealthyApplications,
};
