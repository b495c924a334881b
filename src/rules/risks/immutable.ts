import { DATA_KINDS } from '../../../core/kubernetes/object';
import type { Finding } from '../../../core/finding';
import { fieldLine } from '../../../core/differences';
import type { FieldComparer } from '../../../core/differences';
import { immutableChanges } from '../../../core/kubernetes/immutable';
import { describeOutcome } from '../../../core/fate/outcome';
import { inBoth } from '../../../core/fate/transition';
import type { ClusterPairs } from '../../../core/comparison';
import { risk } from './risk';

export function immutableFields(pairs: ClusterPairs, comparer: FieldComparer): Finding[] {
  const { objects, facts } = pairs;
  return inBoth(objects).flatMap(({ before, after }) => {
    const outcome = pairs.fateOf({ before, after });
    if (!outcome || !['immutable', 'forced', 'replaced'].includes(outcome.cause)) return [];
    const changes = immutableChanges(before.object, after.object, facts.kubernetes);
    if (changes[0] === undefined) return [];
    const { kind } = after.object;
    const lines = changes.flatMap(({ path, before: old, after: fresh }) =>
      kind === 'Secret' ? path : comparer.compare(old, fresh, path.split('.')).slice(0, 4).map(fieldLine),
    );
    const [isRecreated, isClass] = [outcome.fate === 'recreated', kind === 'StorageClass'];
    const holdsData = DATA_KINDS.includes(kind) && !isClass;
    const hint = !isClass
      ? `Keep the old value${holdsData ? ', and move the data to a new object' : `, or delete the ${kind} by hand after the merge`}.`
      : isRecreated
        ? 'Remove recreate again once this has synced.'
        : `Add a class under a new name${after.renderedBy ? '' : ', or set recreate: true, which leaves existing volumes as they are'}.`;
    const consequence = `${after.target} ${describeOutcome(outcome)}.${isRecreated && isClass ? ' Existing volumes keep their settings.' : ''}`;
    return risk(
      'immutable-field',
      after,
      [changes.map((one) => [one.path, one.before]), changes.map((one) => one.after)],
      {
        at: [changes[0].path],
        severity: isRecreated && !holdsData ? 'warning' : 'error',
        message: `An immutable field changes (${lines.join('; ')}). ${consequence}`,
        hint,
      },
    );
  });
}
