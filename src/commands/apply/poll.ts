import { homeOf, type Manifest } from '../synth/desired';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../core/errors';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Clusters } from '../../load/live/connect';
import { isRefusal, Unavailable } from '../../load/live/errors';
import { timeLimit, type Rollout } from './state';

export interface PollResult {
  /** The reason to poll again. Without one, polling ends. */
  readonly waitingFor?: string;
  /** This object is watched, and a change of it ends the pause early. */
  readonly live?: KubeObject;
}

/** Every request gets this long, even the last one before the time limit. */
const MIN_REQUEST_MS = 10_000;
const RECONNECT_MS = 2000;
/** A server that is starting refuses everybody until it has read its roles. */
const DENIAL_GRACE_MS = 15_000;

/** The signal that `work` gets ends after `ms`, with `outer`, and once the work is done. */
async function within<T>(
  ms: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const inner = new AbortController();
  const end = (): void => inner.abort();
  const timer = setTimeout(end, ms);
  outer.addEventListener('abort', end);
  try {
    outer.throwIfAborted();
    return await work(inner.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', end);
    end();
  }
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
  const { clusters, progress, signal, options } = rollout;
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
        progress.waiting(resource.target, last.waitingFor, limit);
      } catch (error) {
        signal.throwIfAborted();
        deniedSince = isRefusal(error, 401, 403) ? (deniedSince ?? performance.now()) : undefined;
        const mayPass =
          deniedSince === undefined
            ? error instanceof Unavailable
            : performance.now() - deniedSince < DENIAL_GRACE_MS;
        if (!mayPass || left() === 0) throw error;
        progress.waiting(resource.target, messageOf(error), limit);
      }
      const pause = Math.min(options.interval, left(), last ? Infinity : RECONNECT_MS);
      await within(pause, signal, async (limited) => {
        const hasChanged = last?.live && (await homeOf(clusters, resource).until(limited).changes(last.live));
        if (!hasChanged) await sleep(pause, undefined, { signal: limited }).catch(() => undefined);
      });
    }
  } finally {
    progress.endWait(resource.target);
  }
}
