import { setTimeout as sleep } from 'node:timers/promises';
import { syncProps } from '../../../charts/props/sync';
import {
  isAtPinnedRevision,
  readinessOf,
  retriesStaleSync,
  shortRevision,
  type Readiness,
} from '../../../core/argocd/live-application';
import { textAt } from '../../../core/data';
import { formatDuration, parseDuration } from '../../../core/duration';
import { messageOf } from '../../../core/errors';
import { fill } from '../../../core/fields';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import { driftPaths, specDrift } from '../../../core/model/live-cluster';
import type { KubeApi, Reference } from '../../load/live/api';
import { readLiveApplication } from '../../load/live/application';
import type { Clusters } from '../../load/live/connect';
import { ignoring, isRefusal, Unavailable } from '../../load/live/errors';
import { configOf, homeOf, type Manifest } from '../synth/desired';
import type { Examination } from './examine';
import { redactText } from './redact';
import type { Rollout } from './state';

interface PollResult {
  /** The reason to poll again. Without a reason, polling ends. */
  readonly waitingFor?: string;
  /** This object is watched, and a change of it ends the pause early. */
  readonly live?: KubeObject;
}

/** Every request gets this long, even the last one before the time limit. */
const MIN_REQUEST_MS = 10_000;
const RECONNECT_MS = 2000;
/** A server that is starting refuses everybody until it has read its roles. */
const DENIAL_GRACE_MS = 15_000;

const REFRESH = 'argocd.argoproj.io/refresh';
const PROJECT_UNKNOWN = /^InvalidSpecError: .*project .* does not exist/;

function timeLimit(rollout: Rollout, manifest: Manifest): number {
  const { timeout } = fill(syncProps, configOf(rollout, manifest)?.sync);
  return rollout.options.timeout ?? parseDuration(timeout) ?? 0;
}

/** The signal that `work` gets ends after `ms`, with `outer`, and once the work is done. */
async function within<T>(ms: number, outer: AbortSignal, work: (end: AbortSignal) => Promise<T>): Promise<T> {
  outer.throwIfAborted();
  const inner = new AbortController();
  const timer = setTimeout(() => inner.abort(), ms);
  outer.addEventListener('abort', () => inner.abort(), { signal: inner.signal });
  return work(inner.signal).finally(() => {
    clearTimeout(timer);
    inner.abort();
  });
}

/**
 * Calls `look` until there is nothing to wait for or the object's time is up, and returns the last result. It retries
 * while the server is unreachable, and throws if the server is still unreachable at the end.
 */
export async function poll<T extends PollResult>(
  rollout: Rollout,
  resource: Manifest,
  look: (clusters: Clusters) => Promise<T>,
): Promise<T> {
  const { clusters, journal, signal, options } = rollout;
  const limit = timeLimit(rollout, resource);
  const deadline = performance.now() + limit;
  const left = (): number => Math.max(0, Math.ceil(deadline - performance.now()));
  let deniedSince: number | undefined;
  try {
    for (;;) {
      let last: T | undefined;
      try {
        last = await within(Math.max(left(), MIN_REQUEST_MS), signal, (limited) =>
          look({ destination: clusters.destination.until(limited), argocd: clusters.argocd.until(limited) }),
        );
        if (last.waitingFor === undefined || left() === 0) return last;
        deniedSince = undefined;
        journal.progress.waiting(resource.target, last.waitingFor, limit);
      } catch (error) {
        signal.throwIfAborted();
        deniedSince = isRefusal(error, 401, 403) ? (deniedSince ?? performance.now()) : undefined;
        const mayPass =
          deniedSince === undefined
            ? error instanceof Unavailable
            : performance.now() - deniedSince < DENIAL_GRACE_MS;
        if (!mayPass || left() === 0) throw error;
        journal.progress.waiting(resource.target, messageOf(error), limit);
      }
      const pause = Math.min(options.interval, left(), last ? Infinity : RECONNECT_MS);
      await within(pause, signal, async (limited) => {
        const hasChanged = last?.live && (await homeOf(clusters, resource).until(limited).changes(last.live));
        if (!hasChanged) await sleep(pause, undefined, { signal: limited }).catch(() => undefined);
      });
    }
  } finally {
    journal.progress.endWait(resource.target);
  }
}

/** Asks Argo CD to refresh at once, and not at its next poll. Argo CD removes the annotation after the refresh. */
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
  rollout.journal.fail(manifest, 'timed out', 'timed-out', { message, hint });
}

/** Waits until an Application is Synced and Healthy for the spec in its file. False when it will not be. */
export async function waitForApplication(rollout: Rollout, examination: Examination): Promise<boolean> {
  const { manifest, expected = manifest.object } = examination;
  // A component follows its chart's version, and the other Applications follow this repository.
  const pushed = manifest.component ? undefined : rollout.pushed;
  const advice =
    pushed?.commit && `, not ${shortRevision(pushed.commit)}; if that one is newer, run \`git pull\``;
  // A failure from before this run may have been cured since, by a repository credential or a changed project.
  let mayBeStale = examination.live !== undefined;
  // Argo CD may learn of an Application a moment before it learns of its project.
  let mayLackProject = true;

  const look = async (clusters: Clusters): Promise<PollResult & Partial<Readiness>> => {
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
    return state === 'pending' ? { waitingFor: reason, live } : { state, reason };
  };

  const { state, reason, waitingFor } = await poll(rollout, manifest, look);
  const message = `Argo CD cannot bring ${manifest.target} up: ${reason}`;
  const hint =
    'Remove the cause and run again. Argo CD repeats a failed sync only for a new revision, or when told to.';
  if (waitingFor !== undefined) reportTimeout(rollout, manifest, waitingFor);
  else if (state === 'ready') rollout.journal.announce(manifest, { result: reason });
  else rollout.journal.fail(manifest, 'failed', 'sync-failed', { message, hint });
  return state === 'ready';
}
