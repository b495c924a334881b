import type { Pair } from '../../../core/fate/transition';
import { isMisspelling, nearest } from '../../../core/suggest';
import { isVersion } from '../../../core/version-ranges';
import { compareVersions } from '../../../core/versions';
import { repoKey } from '../../../core/repo-key';
import type { ApplicationNode } from '../../load/sources/application-node';
import { missingRevision } from '../../load/sources/repositories';

/* A server does not tell a branch or a tag that it never had from one that was deleted. What replaces it often does. */

/** Old tags are deleted, so a version below the one that replaces it may have been synced. */
function isMistypedRevision(revision: string, successor: string): boolean {
  if (!isVersion(successor)) return isMisspelling(revision, successor);
  if (!isVersion(revision)) return nearest(revision, [successor], 2) !== undefined;
  return compareVersions(revision, successor) > 0 || [`v${revision}`, revision.slice(1)].includes(successor);
}

/** For each revision that the change seems to correct, the reason that a source has if the server lacks it. */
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

/** Argo CD could not render a source with one of these reasons either. */
export function markTypos({ uncheckedInputs }: ApplicationNode, typos: readonly string[]): void {
  for (const [index, input] of uncheckedInputs.entries())
    if (typos.some((typo) => input.reason.endsWith(typo)))
      uncheckedInputs[index] = { ...input, isBroken: true };
}
