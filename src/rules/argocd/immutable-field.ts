import { fieldLine } from '../../../core/differences';
import { applyModeOf } from '../../../core/fate/applying';
import { describeOutcome, type Cause } from '../../../core/fate/outcome';
import { hindrance } from '../../../core/fate/patching';
import { inBoth } from '../../../core/fate/transition';
import { DATA_SOURCE } from '../../../core/kubernetes/immutable';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import type { Rule } from '../../../core/model/rule';
import { stakesOf } from '../data/stakes';

/** For fields that can change, but not in this way. */
const HINTS: Partial<Record<Cause, string>> = {
  'not-expandable':
    'Keep the old size, or give its class allowVolumeExpansion: true if the driver can grow volumes.',
  'strategy-stays':
    'Keep the strategy, or set its rollingUpdate to null and give the object the sync option ServerSideApply=false.',
  'stays-headless': 'Keep clusterIP: None, or give the Service a new name.',
};

export const immutableField: Rule = {
  id: 'immutable-field',
  stage: 'diff',
  severity: 'error',
  why: 'The API server refuses the change, so the sync fails, or it keeps the old value. For a custom resource, the rules of its CRD such as `self == oldSelf` decide. For a class with `recreate: true` it is a warning.',
  fix: 'Add a class under a new name, or set `recreate: true`. Other objects must be deleted by hand, or left as they are.',
  change: (comparison) =>
    inBoth(comparison.objects).flatMap(({ before, after }) => {
      const outcome = comparison.fateOf({ before, after });
      if (!outcome) return [];
      const { cause, changes = [] } =
        hindrance(before, after, applyModeOf(after), comparison.transition) ?? {};
      const isForced = outcome.cause === 'forced' || (outcome.cause === 'replaced' && cause === 'immutable');
      if (changes[0] === undefined || (cause !== outcome.cause && !isForced)) return [];
      const hint = HINTS[outcome.cause];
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
      // Whether an operator keeps data for an object is not always known, so none is told to go.
      const mayHoldData = holdsData || comparison.transition.crdOf(after.object) !== undefined;
      const forOther = `Keep the old value${mayHoldData ? ', and move the data to a new object' : `, or delete the ${kind} by hand after the merge`}.`;
      const loss = isRecreated && holdsData ? stakesOf(before, comparison.before)?.loss : undefined;
      // Stored waivers know nothing of a data source that changes beside other fields.
      const [digested, scoped] = [
        changes.filter(({ path }, index) => index === 0 || path !== DATA_SOURCE),
        changes.slice(1).find(({ path }) => path === DATA_SOURCE),
      ];
      return {
        subject: after,
        states: [digested.map((one) => [one.path, one.before]), digested.map((one) => one.after)],
        scope: scoped,
        at: [changes[0].path],
        severity: isRecreated && !holdsData ? 'warning' : 'error',
        message: `${hint ? 'A field cannot change in this way' : 'An immutable field changes'} (${lines.join('; ')}). ${target} ${describeOutcome(outcome)}.${loss ? ` ${loss}` : ''}`,
        hint: hint ?? (isClass ? forClass : forOther),
      };
    }),
};
