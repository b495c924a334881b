import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import type { Severity } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk, type Rule } from '../../../core/model/rule';
import { backendChanged } from '../data/backend-changed';
import { dataAtRiskOf, severityOfLoss } from '../data/data-at-risk';
import { mountChanged } from '../mounts/mount-changed';
import { versionStep } from '../versions/version-step';

const HINT = `Merge it in steps: first add the new files or labels and keep the old ones, then change the spec, and last remove what it no longer reads. ${WAIT_BETWEEN_MERGES}`;

function causeOf({ before }: Comparison, { owner }: Partial<Resource>): string {
  const racer = before.written.find(({ hasUnseenOwner }) => hasUnseenOwner) ?? owner;
  return `${racer?.target} can act on one part of this change before the rest has reached it.`;
}

function deletions(interim: Comparison, final: Comparison): Risk[] {
  return interim.objects.flatMap((pair) => {
    const { before } = pair;
    const outcome = before && interim.fateOfData(pair);
    if (!before || !outcome || !isDestroyed(outcome)) return [];
    const data = dataAtRiskOf(before, final.before);
    const settled = final.pairOf(before);
    if (!data?.holdsData || isDestroyed(final.fateOfData(settled))) return [];
    const what = before.kind === 'StatefulSet' ? `a claim of ${before.target}` : before.target;
    return {
      subject: settled.after ?? before,
      states: [outcome.cause],
      severity: severityOfLoss(data),
      message: `${causeOf(interim, before)} Then ${what} ${describeOutcome(outcome)}. ${data.loss}`,
      hint: HINT,
    };
  });
}

const errorsOf = (rule: Rule, comparison: Comparison): Risk[] =>
  (rule.change?.(comparison) ?? []).flatMap((risk) =>
    'subject' in risk && risk.severity !== 'warning' ? risk : [],
  );

/** Finds the errors of another rule that an interim state has and the final state does not. */
function interimErrors(rule: Rule, final: Comparison, severity: Severity): Risk[] {
  const risks = final.interims.flatMap((interim) =>
    errorsOf(rule, interim).map((risk) => {
      const message = `${causeOf(interim, risk.subject)} Then: ${risk.message}`;
      return { ...risk, severity, message, hint: HINT };
    }),
  );
  const lasting = risks.length > 0 ? errorsOf(rule, final).map(({ subject }) => subject.target) : [];
  return risks.filter(({ subject }) => !lasting.includes(subject.target));
}

export const syncRace = defineRule('sync-race', 'diff', {
  why: 'A commit changes the spec of an ApplicationSet or of an Application with automated sync, and also the files or cluster Secrets that it reads. These reach it in any order, and in between data is deleted or a database goes to another version. The same happens when a cluster Secret is renamed or moved. A workload that only starts without its data for a while is a warning.',
  fix: HINT,
  change: (final) => [
    ...final.interims.flatMap((interim) => deletions(interim, final)),
    ...interimErrors(versionStep, final, 'error'),
    ...[mountChanged, backendChanged].flatMap((rule) => interimErrors(rule, final, 'warning')),
  ],
});
