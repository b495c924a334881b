import type { Pair } from '../../../core/fate/transition';
import { isMisspelling, nearest } from '../../../core/suggest';
import { isVersion } from '../../../core/version-ranges';
import { compareVersions } from '../../../core/versions';
import { repoKey } from '../../../core/repo-key';
import type { ApplicationNode } from '../../load/sources/application-node';
import { missingRevision } from '../../load/sources/repositories';

/*
 * A Git server gives the same answer for a revision that never existed and for one that was deleted. The revision that
 * replaces it often shows which of the two it was.
 */

/** Old tags are deleted, so a version below the one that replaces it may have been synced. */
function isMistypedRevision(revision: string, successor: string): boolean {
  if (!isVersion(successor)) return isMisspelling(revision, successor);
  if (!isVersion(revision)) return nearest(revision, [successor], 2) !== undefined;
  return compareVersions(revision, successor) > 0 || [`v${revision}`, revision.slice(1)].includes(successor);
}

/** The "missing revision" message for each revision in which the change seems to correct a typo. */
export function typosCorrectedIn({ before, after }: Pair<ApplicationNode>): string[] {
  if (!before || !after || before.uncheckedSources.length === 0) return [];
  return before.gitSources.flatMap(({ url, revision }) => {
    const successors = after.gitSources
      .filter((source) => repoKey(source.url) === repoKey(url))
      .map((source) => source.revision);
    const isCorrected =
      !successors.includes(revision) && successors.some((next) => isMistypedRevision(revision, next));
    return isCorrected ? missingRevision(url, revision).message : [];
  });
}

/** Marks the sources that fail with one of these messages as broken, since Argo CD could not render them either. */
export function markTypos({ uncheckedInputs }: ApplicationNode, typos: readonly string[]): void {
  for (const [index, input] of uncheckedInputs.entries())
    if (typos.some((typo) => input.reason.endsWith(typo)))
      uncheckedInputs[index] = { ...input, isBroken: true };
}
