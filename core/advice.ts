/*
 * Argo CD syncs the newest commit that it finds. Two merges within one poll therefore arrive as one change, and the
 * first protects nothing. Every hint that takes several merges says so, in one of these two ways.
 */

/** The step that must have reached the cluster before the change under review, as part of a sentence. */
export function firstMerge(change: string): string {
  return `first merge a change that ${change}, and wait until Argo CD has synced it`;
}

export const WAIT_BETWEEN_MERGES = 'After each merge, wait until Argo CD has synced it and all is healthy.';
