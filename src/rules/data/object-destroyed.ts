import { describeOutcome, isDestroyed, type Cause } from '../../../core/fate/outcome';
import { inBoth } from '../../../core/fate/transition';
import type { Rule } from '../../../core/model/rule';
import { dataAtRiskOf } from './data-at-risk';
import { severityOfLoss } from './loss-severity';

/** The rules that explain a cause in more detail. */
const SPECIFIC_RULES: Partial<Record<Cause, readonly string[]>> = {
  'pruned-by-old-owner': ['object-removed'],
  released: ['volume-released'],
  forced: ['immutable-field'],
};

export const objectDestroyed: Rule = {
  id: 'object-destroyed',
  stage: 'diff',
  severity: 'error',
  why: 'An object that holds data stays in Git and is deleted all the same: with its namespace, CRD or Application, as a hook, by Force and Replace, or for an owner reference that was copied from elsewhere.',
  fix: 'Remove the cause that the finding names, or move the data first.',
  change: (comparison) =>
    inBoth(comparison.objects).flatMap((pair) => {
      const { before, after } = pair;
      const outcome = comparison.fateOf(pair);
      if (!outcome || !(isDestroyed(outcome) || outcome.fate === 'waits')) return [];
      const data = dataAtRiskOf(before, comparison.before);
      if (!data || (!data.holdsData && outcome.fate === 'recreated')) return [];
      if (after.kind === 'StatefulSet' && !isDestroyed(comparison.fateOfClaims(pair))) return [];
      return {
        subject: after,
        states: [outcome.cause],
        severity: severityOfLoss(before, data, comparison),
        supersededBy: SPECIFIC_RULES[outcome.cause],
        message: `${after.target} stays in Git, but ${describeOutcome(outcome)}. ${data.loss}`,
        hint: 'Take that cause out of the change. Where the live object has it, remove it there by hand first.',
      };
    }),
};
