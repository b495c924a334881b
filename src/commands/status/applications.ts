import { textAt } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/resource';
import { legacyFinding } from '../../rules/legacy';
import { withResourceHealth } from '../live/degraded';
import { isApplication } from '../live/desired';
import { namePaths, specDifferences } from '../live/differences';
import { describesSpec, healthOf, isAutomated, readinessOf, revisionOf, syncOf } from '../live/readiness';
import { redactText } from '../live/redact';
import { FORBIDDEN, type Survey } from './survey';

export interface ApplicationRow {
  readonly name: string;
  readonly state: 'in step' | 'drifted' | 'missing' | 'not checked';
  readonly sync?: string;
  readonly health?: string;
  /** The chart version or commit that Argo CD last compared with. */
  readonly version?: string;
}

export function missingObject(resource: Resource): Finding {
  return legacyFinding('missing-object', resource, {
    message: `The cluster has no ${resource.object.kind} ${resource.object.metadata.name}.`,
    hint: 'Push dist/ and let Argo CD sync. On a new cluster, run `stowage apply`.',
  });
}

function healthFindings(resource: Resource, live: KubeObject): Finding[] {
  const { state, reason } = readinessOf(live);
  if (state === 'ready') return [];
  const awaitsPerson =
    !isAutomated(live) &&
    state === 'pending' &&
    syncOf(live) === 'OutOfSync' &&
    healthOf(live) !== 'Degraded';
  return [
    legacyFinding('unhealthy-application', resource, {
      severity: awaitsPerson ? 'warning' : 'error',
      message: `It is not Synced and Healthy: ${redactText(reason, resource, live).replace(/\.$/, '')}.`,
      hint: awaitsPerson
        ? 'It has no automated sync. Sync it by hand.'
        : `\`argocd app get ${live.metadata.name}\` shows each of its resources.`,
    }),
  ];
}

async function surveyApplication(survey: Survey, resource: Resource): Promise<ApplicationRow> {
  const { name } = resource.object.metadata;
  const live = await survey.read(resource, 'Sync and health', survey.clusters.argocd.get(resource.object));
  if (live === FORBIDDEN) return { name, state: 'not checked' };
  if (live === undefined) {
    survey.findings.push(missingObject(resource));
    return { name, state: 'missing' };
  }
  const drift = specDifferences(resource.object, live);
  if (drift.length > 0) {
    const version = textAt(live, 'spec.source.targetRevision');
    const wanted = textAt(resource.object, 'spec.source.targetRevision');
    const versions =
      version === wanted ? '' : ` The cluster has ${version ?? 'no version'}, and dist/ has ${wanted}.`;
    const message = `It differs from dist/ in ${namePaths(drift)}.${versions}`;
    const hint =
      'Push or pull, so that this checkout is what Argo CD syncs, or undo the change in the cluster.';
    survey.findings.push(legacyFinding('drifted', resource, { message, hint }));
  }
  survey.findings.push(
    ...healthFindings(resource, await withResourceHealth(live, survey.clusters.destination)),
  );
  // The status of an earlier spec must not show as good news.
  const isCurrent = describesSpec(live);
  return {
    name,
    state: drift.length > 0 ? 'drifted' : 'in step',
    sync: (isCurrent && syncOf(live)) || 'Unknown',
    health: (isCurrent && healthOf(live)) || 'Unknown',
    version: revisionOf(live),
  };
}

export async function surveyApplications(survey: Survey): Promise<ApplicationRow[]> {
  const rows: ApplicationRow[] = [];
  for (const resource of survey.desired.resources.filter(isApplication))
    rows.push(await surveyApplication(survey, resource));
  return rows;
}
