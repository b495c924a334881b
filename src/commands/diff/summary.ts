import { isFinding } from '../../../core/finding';
import { count } from '../../../core/text';
import type { Change } from '../../review/changes';
import type { RootReview } from '../../review/review-roots';
import { notJudged } from '../../rules/input/not-judged';

export function summaryOfClusters(
  changes: readonly Change[],
  reviews: readonly RootReview[],
  base: string,
): string {
  const findings = reviews.flatMap(({ results }) => results).filter(isFinding);
  const { size } = new Set([
    ...changes.flatMap(({ clusters }) => clusters),
    ...findings.filter(({ rule }) => rule === notJudged.id).map(({ cluster }) => cluster),
  ]);
  return `${size > 0 ? count(size, 'cluster changes', 'clusters change') : 'Nothing changes'} against ${base}.`;
}

export function summaryOfApplications(
  { counts: { all, affected, judged, unfollowed } }: RootReview,
  base: string,
): string {
  const others = affected > judged ? `${affected - judged} more` : judged === 0 ? 'none' : 'no other';
  const summary = `${judged} of ${count(all, 'Application')} judged against ${base}; the change reaches ${others}.`;
  if (unfollowed === 0) return summary;
  return `${summary} ${count(unfollowed, 'source', 'sources')} that may hold more Applications could not be read.`;
}
