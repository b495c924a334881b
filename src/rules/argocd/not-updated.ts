import { groupBy, unique } from '../../../core/data';
import type { Comparison } from '../../../core/model/comparison';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { isWholeUpdate, risksOnTheWay } from './interim-risks';

const HINT =
  'Make the same change to the live Application, or let the set update these fields. Until then, keep what the old values need.';

function withheldFields({ after }: Comparison): Risk[] {
  const applications = after.applications.filter(
    ({ partialUpdate, cluster }) => partialUpdate?.fields && cluster === after.facts.name,
  );
  return [...groupBy(applications, ({ generatedBy }) => generatedBy?.target).values()].map((group) => {
    const [first] = group;
    const subject = first.generatedBy ?? first;
    const fields = unique(group.flatMap(({ partialUpdate }) => partialUpdate?.fields ?? []));
    const targets = group.map(({ target }) => target);
    const message = `${listed(targets, 3)} will not get ${listed(fields, 5)} as generated, because the set has ${first.partialUpdate?.cause}. The change is judged with what Argo CD leaves there.`;
    return { subject, severity: 'warning', states: [fields], message, hint: HINT };
  });
}

export const applicationNotUpdated = defineRule('application-not-updated', 'diff', {
  why: 'An ApplicationSet does not pass a change on to an existing Application, because of `ignoreApplicationDifferences`, `preservedFields` or `applicationsSync`. That is a warning, and the other rules judge the Application as Argo CD leaves it. It is an error if the change would delete data, because it takes effect without a review when that setting is removed.',
  fix: HINT,
  change: (final) => [
    ...withheldFields(final),
    ...risksOnTheWay(final, final.interims.filter(isWholeUpdate), {
      causeOf: (racer) =>
        `${racer} withholds a part of this change, until its ignoreApplicationDifferences or applicationsSync is removed.`,
      hint: 'Keep the data in what the template generates.',
    }),
  ],
});
