import { firstMerge, PROTECTIONS } from '../../../core/advice';
import { describeOutcome, type Cause } from '../../../core/fate/outcome';
import type { Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { essentialPartOf, objectsProvidedBy } from '../../../systems';
import type { EssentialPart } from '../../../systems/common/system';

/** With these causes, an object is gone until a later sync, which may need that very object. */
const GONE_BETWEEN_SYNCS: readonly Cause[] = ['pruned-by-old-owner', 'with-new-application'];

/** Whether the Application goes on syncing another object that does the same work, or that creates the same Secret. */
function hasReplacement(before: Resource, part: EssentialPart, comparison: Comparison): boolean {
  const replaces = ({ object }: Resource): boolean =>
    essentialPartOf(object) === part ||
    objectsProvidedBy(object).some(({ kind, name }) => kind === before.kind && name === before.name);
  return (
    comparison.pairOf(before.owner).after !== undefined &&
    comparison.after.resources.some((other) => other.namespace === before.namespace && replaces(other))
  );
}

/** Finds the deletion of an object that holds no data, but without which Argo CD stops. */
export function deletedEssentialPart(pair: Pair<Resource>, comparison: Comparison): Risk | [] {
  const { before, after } = pair;
  const part = before && essentialPartOf(before.object);
  const outcome = part && comparison.fateOf(pair);
  if (!before || !part || !outcome || outcome.cause === 'never-synced') return [];
  if (outcome.fate !== 'deleted' && !GONE_BETWEEN_SYNCS.includes(outcome.cause)) return [];
  const isReplaced = part.isReplaceable && !after && hasReplacement(before, part, comparison);
  const owner = comparison.pairOf(before.owner).after;
  const containers = comparison.transition
    .containersOf(before)
    .flatMap((container) => container.before ?? []);
  return {
    subject: after ?? { ...before, locate: () => owner?.locate([]) ?? {} },
    states: [outcome.cause],
    severity: isReplaced ? 'warning' : 'error',
    supersededBy: containers.map((subject) => ({ rule: 'object-removed', subject })),
    message: `${before.target} is ${part.name}, and ${describeOutcome(outcome)}. ${isReplaced ? 'Another object takes its place.' : part.loss}`,
    hint: `Keep it under its name and in its Application. To hand it over, ${firstMerge(`gives it ${PROTECTIONS}`)}.`,
  };
}
