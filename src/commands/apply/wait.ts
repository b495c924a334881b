import { textAt } from '../../../core/data';
import { formatDuration } from '../../../core/duration';
import type { Finding } from '../../../core/finding';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/resource';
import type { GeneratedFile } from '../../load/generated/files';
import type { KubeApi, Reference } from '../../load/live/api';
import { isRefusal } from '../../load/live/errors';
import { legacyFinding } from '../../rules/legacy';
import { withResourceHealth } from '../live/degraded';
import { namePaths, specDifferences } from '../live/differences';
import {
  isAtPinnedRevision,
  readinessOf,
  retriesStaleSync,
  revisionOf,
  shortRevision,
  type Readiness,
} from '../live/readiness';
import { redactText } from '../live/redact';
import type { Examination } from './examine';
import { timeLimit, type Job } from './job';
import { poll } from './poll';

const REFRESH = 'argocd.argoproj.io/refresh';
const PROJECT_UNKNOWN = /^InvalidSpecError: .*project .* does not exist/;

/** Has Argo CD look now, and not at its next poll. It removes the annotation when it has. */
export async function requestRefresh(api: KubeApi, application: Reference): Promise<KubeObject | undefined> {
  try {
    return await api.annotate(application, REFRESH, 'normal');
  } catch (error) {
    if (isRefusal(error, 403, 404)) return undefined;
    throw error;
  }
}

/** What `argocd app terminate-op` does. The version makes sure that it ends no other sync. */
async function endSync(api: KubeApi, live: KubeObject): Promise<void> {
  const metadata = { resourceVersion: textAt(live, 'metadata.resourceVersion') };
  try {
    await api.merge(live, { metadata, status: { operationState: { phase: 'Terminating' } } });
  } catch (error) {
    if (!isRefusal(error, 403, 404, 409)) throw error;
  }
}

export function timedOut(job: Job, resource: Resource, reason: string): Finding {
  return legacyFinding('timed-out', resource, {
    message: `Not ready after ${formatDuration(timeLimit(job, resource))}: ${reason.replace(/\.$/, '')}.`,
    hint: '`stowage status` looks for the usual causes. Run again to go on waiting, or raise sync.timeout or --timeout.',
  });
}

async function isAtRevision({ pushed }: Job, { component }: Resource, live: KubeObject): Promise<boolean> {
  return component || !pushed ? isAtPinnedRevision(live) : pushed.holdsOurFiles(revisionOf(live) ?? '');
}

async function judgeLive(
  job: Job,
  resource: Resource,
  expected: KubeObject,
  live: KubeObject,
): Promise<Readiness> {
  const lagging = specDifferences(expected, live);
  if (lagging.length > 0)
    return { state: 'pending', reason: `it differs from dist/ in ${namePaths(lagging)}` };
  const isCurrent = await isAtRevision(job, resource, live);
  const { state, reason } = readinessOf(await withResourceHealth(live, job.clusters.destination), isCurrent);
  const commit = !isCurrent && !resource.component && reason.includes('of revision') && job.pushed?.commit;
  const wanted = commit ? `, not ${shortRevision(commit)}; if that one is newer, run \`git pull\`` : '';
  return { state, reason: redactText(reason, resource, live) + wanted };
}

/** Waits until an Application is Synced and Healthy for the spec in its file. False when it will not be. */
export async function waitForApplication(
  job: Job,
  file: GeneratedFile,
  examination: Examination,
): Promise<boolean> {
  const { resource } = file;
  const { expected = resource.object } = examination;
  // A failure from before this run may have been cured since, by a repository credential or a changed project.
  let mayBeStale = examination.live !== undefined;
  // Argo CD may learn of an Application a moment before it learns of its project.
  let mayLackProject = true;
  const { value } = await poll<Readiness>(job, resource, async ({ argocd }) => {
    let live = await argocd.get(resource.object);
    if (live === undefined) {
      const reason = 'it is not in the cluster';
      return { value: { state: 'pending', reason }, waitingFor: reason };
    }
    job.journal.saw(file, live);
    if (retriesStaleSync(live)) await endSync(argocd, live);
    let readiness = await judgeLive(job, resource, expected, live);
    const isBehind = !resource.component && !(await isAtRevision(job, resource, live));
    if (mayBeStale && (readiness.state === 'failed' || isBehind))
      live = (await requestRefresh(argocd, live)) ?? live;
    mayBeStale = false;
    if (mayLackProject && PROJECT_UNKNOWN.test(readiness.reason)) {
      live = (await requestRefresh(argocd, live)) ?? live;
      mayLackProject = false;
    }
    if (readiness.state === 'failed' && annotationOf(live, REFRESH) !== undefined)
      readiness = {
        state: 'pending',
        reason: `Argo CD is yet to look again at an earlier failure: ${readiness.reason}`,
      };
    return {
      value: readiness,
      waitingFor: readiness.state === 'pending' ? readiness.reason : undefined,
      live,
    };
  });

  if (value.state === 'ready') {
    job.journal.settled(file, value.reason);
  } else if (value.state === 'pending') {
    job.journal.settled(file, 'timed out', timedOut(job, resource, value.reason));
  } else {
    const hint =
      'Remove the cause and run again. Argo CD repeats a failed sync only for a new revision, or when told to.';
    const message = `Argo CD cannot bring it up: ${value.reason}`;
    job.journal.settled(file, 'failed', legacyFinding('sync-failed', resource, { message, hint }));
  }
  return value.state === 'ready';
}
