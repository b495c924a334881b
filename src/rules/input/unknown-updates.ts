import { isArgocdObject } from '../../../core/argocd/application';
import type { Comparison } from '../../../core/model/comparison';
import type { Risk } from '../../../core/model/rule';
import { dataAtRiskOf, hasUnseenObjects } from '../data/data-at-risk';

/** The changed Applications of which it is not known which fields their set updates. `not-judged` reports them. */
export function unknownUpdates(comparison: Comparison): Risk[] {
  const { before, after } = comparison;
  return after.applications.flatMap((subject) => {
    const { partialUpdate, cluster, target } = subject;
    if (!partialUpdate || partialUpdate.fields || cluster !== after.facts.name) return [];
    const isAtStake =
      hasUnseenObjects(subject, before) ||
      before.resources.some(
        (resource) =>
          resource.owner?.target === target &&
          (isArgocdObject(resource.object) || dataAtRiskOf(resource, before)?.holdsData),
      );
    return {
      subject,
      severity: isAtStake ? 'error' : 'warning',
      states: [comparison.pairOf(subject).before?.object, subject.object],
      message: `Which parts of the change reach ${target} is not judged. Its set has ${partialUpdate.cause} with a jq expression that Stowage cannot evaluate.`,
      hint: 'Write it with only keys, [] and select(… == …), or review the change by hand and waive this.',
    };
  });
}
