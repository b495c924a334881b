import { textAt } from '../../../charts/data';
import type { KubeObject } from '../../../charts/kubernetes/object';
import type { Manifest } from '../../model/cluster';
import { finding } from '../../rules/finding';
import type { Finding } from '../../rules/finding';
import { withResourceHealth } from '../degraded';
import { isApplication } from '../desired';
import { namePaths, specDifferences } from '../differences';
import { describesSpec, healthOf, isAutomated, readinessOf, revisionOf, syncOf } from '../readiness';
import { redactText } from '../redact';
import { FORBIDDEN } from './survey';
import type { Survey } from './survey';

export interface ApplicationRow {
  readonly name: string;
  readonly state: 'in step' | 'drifted' | 'missing' | 'not checked';
  readonly sync?: string;
  readonly health?: string;
  /** The chart version or commit that Argo CD last compared with. */
  readonly version?: string;
}

export function missingObject(manifest: Manifest): Finding {
  return finding('missing-object', manifest, {
    message: `The cluster has no ${manifest.object.kind} ${manifest.object.metadata.name}.`,
    hint: 'Push dist/ and let Argo CD sync. On a new cluster, run `stowage apply`.',
  });
}

function healthFindings(manifest: Manifest, live: KubeObject): Finding[] {
  const { state, reason } = readinessOf(live);
  if (state === 'ready') return [];
  const awaitsPerson =
    !isAutomated(live) &&
    state === 'pending' &&
    syncOf(live) === 'OutOfSync' &&
    healthOf(live) !== 'Degraded';
  return [
    finding('unhealthy-application', manifest, {
      severity: awaitsPerson ? 'warning' : 'error',
      message: `It is not Synced and Healthy: ${redactText(reason, manifest, live).replace(/\.$/, '')}.`,
      hint: awaitsPerson
        ? 'It has no automated sync. Sync it by hand.'
        : `\`argocd app get ${live.metadata.name}\` shows each of its resources.`,
    }),
  ];
}

async function surveyApplication(survey: Survey, manifest: Manifest): Promise<ApplicationRow> {
  const { name } = manifest.object.metadata;
  const live = await survey.read(manifest, 'Sync and health', survey.clusters.argocd.get(manifest.object));
  if (live === FORBIDDEN) return { name, state: 'not checked' };
  if (live === undefined) {
    survey.findings.push(missingObject(manifest));
    return { name, state: 'missing' };
  }
  const drift = specDifferences(manifest.object, live);
  if (drift.length > 0) {
    const version = textAt(live, 'spec.source.targetRevision');
    const wanted = textAt(manifest.object, 'spec.source.targetRevision');
    const versions =
      version === wanted ? '' : ` The cluster has ${version ?? 'no version'}, and dist/ has ${wanted}.`;
    const message = `It differs from dist/ in ${namePaths(drift)}.${versions}`;
    const hint =
      'Push or pull, so that this checkout is what Argo CD syncs, or undo the change in the cluster.';
    survey.findings.push(finding('drifted', manifest, { message, hint }));
  }
  survey.findings.push(
    ...healthFindings(manifest, await withResourceHealth(live, survey.clusters.destination)),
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
  for (const manifest of survey.desired.manifests.filter(isApplication))
    rows.push(await surveyApplication(survey, manifest));
  return rows;
}
