/*
 * Argo CD syncs the newest commit that it finds. Two merges within one poll therefore arrive as one change, and the
 * first protects nothing. Every hint that takes several merges says so, in one of these two ways.
 */

/** The step that must have reached the cluster before the change under review, as part of a sentence. */
export function firstMerge(change: string): string {
  return `first merge a change that ${change}, and wait until Argo CD has synced it`;
}

export const WAIT_BETWEEN_MERGES = 'After each merge, wait until Argo CD has synced it and all is healthy.';

/**
 * Prune=false keeps an object that leaves Git. Delete=false keeps it if its Application is deleted later, when it is
 * too late for a review. Without IgnoreExtraneous, the leftover object keeps its Application OutOfSync.
 */
export const PROTECTIONS =
  'the annotations argocd.argoproj.io/sync-options: Prune=false,Delete=false and argocd.argoproj.io/compare-options: IgnoreExtraneous';

/** Argo CD also reads sync options from the live object, and editing that object starts an automated sync. */
export const TAKE_FORCE_OFF = `If the live object has Force and Replace, ${firstMerge('turns automated sync off')}. Then remove them in Git, waiving object-destroyed, and from the live object, and only then sync again.`;

export const TAKE_REPLACE_OFF =
  'If it already runs with Replace=true, remove that in Git, waiving sync-refused. Once that is merged, remove it from the live object too, and sync again.';
