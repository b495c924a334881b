import { describeOutcome } from '../../../core/fate/outcome';
import type { Rule } from '../../../core/rule';

export const projectDenied: Rule = {
  id: 'project-denied',
  stage: 'check',
  severity: 'error',
  why: 'The AppProject does not allow a repository, destination, namespace or kind that the Application needs. The sync would fail.',
  fix: 'Add the lines in the finding to the project.',
  change: (comparison) =>
    comparison.objects.flatMap((pair) => {
      const outcome = comparison.fateOf(pair);
      if (!pair.after || outcome?.cause !== 'denied') return [];
      const hint = 'Allow it in the project. `stowage check` gives the lines.';
      return {
        subject: pair.after,
        states: [undefined, outcome.cause],
        message: `${pair.after.target} ${describeOutcome(outcome)}.`,
        hint,
      };
    }),
};
