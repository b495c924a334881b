import { setTimeout as sleep } from 'node:timers/promises';

const PAUSES_MS = [250, 750, 2000];
const LONGEST_PAUSE_MS = 10_000;

/**
 * Repeats a download while its outcome is a failure that may pass. For such an outcome, `pauseAfter` gives the
 * milliseconds that the server has asked to wait, or 0. For any other it gives undefined.
 */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  pauseAfter: (outcome: T) => number | undefined,
): Promise<T> {
  for (const pause of PAUSES_MS) {
    const outcome = await attempt();
    const asked = pauseAfter(outcome);
    if (asked === undefined) return outcome;
    await sleep(Math.min(Math.max(pause, asked), LONGEST_PAUSE_MS));
  }
  return attempt();
}

export const isTemporaryStatus = (status: number): boolean => status === 429 || status >= 500;

/** The HTTP status in an error of Helm or Git. */
export function statusIn(stderr: string): number | undefined {
  const status = /(?: : |status(?: code)?:? |returned error: |HTTP |response )([45]\d\d)\b/.exec(stderr)?.[1];
  return status === undefined ? undefined : Number(status);
}

/** How Helm, Git and SSH say that a connection broke. One that is refused, or a name that is unknown, is not among them. */
const DROPPED =
  /connection (was )?reset|broken pipe|(:|unexpected|early) EOF|empty reply from server|transfer closed|unexpected disconnect|connection closed by|server closed idle connection|stream error|GOAWAY|not closed cleanly|non-properly terminated/i;

/** Runs Helm or Git again if the server was busy or the connection broke. */
export function runWithRetries<T extends { readonly ok: boolean; readonly stderr: string }>(
  attempt: () => Promise<T>,
): Promise<T> {
  return withRetries(attempt, ({ ok, stderr }) => {
    const status = statusIn(stderr);
    const isTemporary = status === undefined ? DROPPED.test(stderr) : isTemporaryStatus(status);
    return !ok && isTemporary ? 0 : undefined;
  });
}
