import { isVersion, isVersionRange, newestInRange } from '../version-ranges';
import { isCommit } from '../versions';

/** No name of a branch or a tag has a space, so this cannot be mistaken for one. */
const AFTER_PREFIX = ' with the tag prefix ';

/** A Git source's `targetRevision` and `tagPrefix` as one revision. The prefix applies only to a version or a range. */
export function withTagPrefix(revision: string, prefix: string): string {
  if (prefix === '' || isCommit(revision)) return revision;
  if (isVersion(revision)) return prefix + revision;
  return isVersionRange(revision) ? revision + AFTER_PREFIX + prefix : revision;
}

export const isTagRange = (revision: string): boolean =>
  isVersionRange(revision.split(AFTER_PREFIX)[0] ?? '');

/** The name that Argo CD looks up for a revision: the highest tag in a range, or else the revision as it is written. */
export function refNameOf(revision: string, tags: readonly string[]): string {
  const [range = '', prefix = ''] = revision.split(AFTER_PREFIX);
  if (!isVersionRange(range)) return revision;
  const versions = tags.filter((tag) => tag.startsWith(prefix)).map((tag) => tag.slice(prefix.length));
  const newest = newestInRange(range, versions);
  return newest === undefined ? range : prefix + newest;
}
