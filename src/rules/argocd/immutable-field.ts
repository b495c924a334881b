import { fieldLine } from '../../../core/differences';
import { describeOutcome } from '../../../core/fate/outcome';
import { inBoth } from '../../../core/fate/transition';
import { immutableChanges } from '../../../core/kubernetes/immutable';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import type { Rule } from '../../../core/model/rule';

export const immutableField: Rule = {
  id: 'immutable-field',
  stage: 'diff',
  severity: 'error',
  why: 'The API server refuses the change, so the sync fails. For a class with `recreate: true` it is a warning.',
  fix: 'Add a class under a new name, or set `recreate: true`. Other objects must be deleted by hand, or left as they are.',
  change: (comparison) =>
    inBoth(comparison.objects).flatMap(({ before, after }) => {
      const outcome = comparison.fateOf({ before, after });
      if (!outcome || !['immutable', 'forced', 'replaced'].includes(outcome.cause)) return [];
      const changes = immutableChanges(before.object, after.object, comparison.after.facts.kubernetes);
      if (changes[0] === undefined) return [];
      const { kind, target } = after;
      const lines = changes.flatMap(({ path, before: old, after: fresh }) =>
        kind === 'Secret'
          ? path
          : comparison.masker.compare(old, fresh, path.split('.')).slice(0, 4).map(fieldLine),
      );
      const [isRecreated, isClass] = [outcome.fate === 'recreated', kind === 'StorageClass'];
      const holdsData = DATA_KINDS.includes(kind) && !isClass;
      const forClass = isRecreated
        ? 'Remove recreate again once this has synced. Existing volumes keep their settings.'
        : `Add a class under a new name${after.renderedBy ? '' : ', or set recreate: true, which leaves existing volumes as they are'}.`;
      const forOther = `Keep the old value${holdsData ? ', and move the data to a new object' : `, or delete the ${kind} by hand after the merge`}.`;
      return {
        subject: after,
        states: [changes.map((one) => [one.path, one.before]), changes.map((one) => one.after)],
        at: [changes[0].path],
        severity: isRecreated && !holdsData ? 'warning' : 'error',
        message: `An immutable field changes (${lines.join('; ')}). ${target} ${describeOutcome(outcome)}.`,
        hint: isClass ? forClass : forOther,
      };
    }),
};
