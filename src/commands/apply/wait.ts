import {
  isAtPinnedRevision,
  readinessOf,
  retriesStaleSync,
  shortRevision,
  type Readiness,
} from '../../../core/argocd/live-application';
import { textAt } from '../../../core/data';
import { formatDuration } from '../../../core/duration';
import { finding } from '../../../core/finding';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import { driftPaths, specDrift } from '../../../core/model/live-cluster';
import type { KubeApi, Reference } from '../../load/live/api';
import { readLiveApplication } from '../../load/live/application';
import type { Clusters } from '../../load/live/connect';
import { ignoring } from '../../load/live/errors';
import { APPLY_RULES } from '../../rules/tables/apply';
import type { Manifest } from '../synth/desired';
import type { Examination } from './examine';
import { timeLimit, type Rollout } from './state';
import { poll, type PollResult } from './poll';
import { redactText } from './redact';

const REFRESH = 'argocd.argoproj.io/refresh';
const PROJECT_UNKNOWN = /^InvalidSpecError: .*project .* does not exist/;

/** Has Argo CD look now, and not at its next poll. It removes the annotation when it has. */
export function requestRefresh(api: KubeApi, application: Reference): Promise<KubeObject | undefined> {
  return api.annotate(application, REFRESH, 'normal').catch(ignoring(403, 404));
}

/** Ends a sync as `argocd app terminate-op` does. The resourceVersion makes sure that it ends no other sync. */
async function endSync(api: KubeApi, live: KubeObject): Promise<void> {
  const metadata = { resourceVersion: textAt(live, 'metadata.resourceVersion') };
  const status = { operationState: { phase: 'Terminating' } };
  await api.merge(live, { metadata, status }).catch(ignoring(403, 404, 409));
}

export function reportTimeout(rollout: Rollout, manifest: Manifest, reason: string): void {
  const message = `${manifest.target} is not ready after ${formatDuration(timeLimit(rollout, manifest))}: ${reason.replace(/\.$/, '')}.`;
  const hint =
    '`stowage status` looks for the usual causes. Run again to go on waiting, or raise sync.timeout or --timeout.';
  rollout.journal.announce(
    manifest,
    { result: 'timed out' },
    finding(APPLY_RULES['timed-out'], manifest, { message, hint }),
  );
}

/** Waits until an Application is Synced and Healthy for the spec in its file. False when it will not be. */
export async function waitForApplication(
  rollout: Rollout,
  manifest: Manifest,
  examination: Examination,
): Promise<boolean> {
  const { expected = manifest.object } = examination;
  // A component follows its chart's version, and the other Applications follow this repository.
  const pushed = manifest.component ? undefined : rollout.pushed;
  const advice =
    pushed?.commit && `, not ${shortRevision(pushed.commit)}; if that one is newer, run \`git pull\``;
  // A failure from before this run may have been cured since, by a repository credential or a changed project.
  let mayBeStale = examination.live !== undefined;
  // Argo CD may learn of an Application a moment before it learns of its project.
  let mayLackProject = true;

  const look = async (clusters: Clusters): Promise<PollResult & { verdict?: Readiness }> => {
    const application = await readLiveApplication(clusters, manifest.object);
    if (application === undefined) return { waitingFor: 'the Application is not in the cluster' };
    let live = application.object;
    rollout.journal.note(manifest, { seen: live });
    if (retriesStaleSync(application)) await endSync(clusters.argocd, live);
    const isAtRevision = await (pushed?.holdsOurFiles(application.sync.revision) ??
      isAtPinnedRevision(application));
    const drift = specDrift(expected, live);
    const { state, reason: fullReason }: Readiness =
      drift.length > 0
        ? { state: 'pending', reason: `the Application differs from dist/ in ${driftPaths(drift)}` }
        : readinessOf(application, isAtRevision, advice);
    const reason = redactText(fullReason, manifest, live);

    const isStale = mayBeStale && (state === 'failed' || (!manifest.component && !isAtRevision));
    const lacksProject = mayLackProject && PROJECT_UNKNOWN.test(reason);
    if (isStale || lacksProject) live = (await requestRefresh(clusters.argocd, live)) ?? live;
    mayBeStale = false;
    if (lacksProject) mayLackProject = false;
    if (state === 'failed' && annotationOf(live, REFRESH) !== undefined)
      return { waitingFor: `Argo CD is yet to look again at an earlier failure: ${reason}`, live };
    return state === 'pending' ? { waitingFor: reason, live } : { verdict: { state, reason } };
  };

  const { verdict, waitingFor = '' } = await poll(rollout, manifest, look);
  if (verdict === undefined) {
    reportTimeout(rollout, manifest, waitingFor);
  } else if (verdict.state === 'ready') {
    rollout.journal.announce(manifest, { result: verdict.reason });
  } else {
    const message = `Argo CD cannot bring ${manifest.target} up: ${verdict.reason}`;
    const hint =
      'Remove the cause and run again. Argo CD repeats a failed sync only for a new revision, or when told to.';
    rollout.journal.announce(
      manifest,
      { result: 'failed' },
      finding(APPLY_RULES['sync-failed'], manifest, { message, hint }),
    );
  }
  return verdict?.state === 'ready';
}
