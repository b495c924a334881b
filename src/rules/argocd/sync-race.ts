import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { versionStep } from '../versions/version-step';
import { dataAtRiskOf } from '../data/data-at-risk';
import { severityOfLoss } from '../data/loss-severity';
import { mountChanged } from '../mounts/mount-changed';
import { backendChanged } from '../data/backend-changed';
import { once } from '../../../core/read';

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
    const [stakes, settled] = [dataAtRiskOf(before, final.before), final.pairOf(before)];
    if (!stakes?.holdsData || isDestroyed(final.fateOfData(settled))) return [];
    const what = before.kind === 'StatefulSet' ? `a claim of ${before.target}` : before.target;
    return {
      subject: settled.after ?? before,
      states: [before.namespace, outcome.cause],
      severity: severityOfLoss(before, stakes, final),
      message: `${causeOf(interim, before)} Then ${what} ${describeOutcome(outcome)}. ${stakes.loss}`,
      hint: HINT,
    };
  });
}

/** Gives the errors of another rule that only an interim state has. The final state is judged once, if at all. */
function passingErrors(rule: Rule, final: Comparison): (interim: Comparison) => Risk[] {
  const errorsOf = (comparison: Comparison): Risk[] =>
    (rule.change?.(comparison) ?? []).filter(
      (one): one is Risk => 'subject' in one && one.severity !== 'warning',
    );
  const toldOf = once(
    (comparison: Comparison) => new Set(errorsOf(comparison).map(({ subject }) => subject.target)),
  );
  return (interim) =>
    errorsOf(interim)
      .filter(({ subject }) => !toldOf(final).has(subject.target))
      .map((risk) => ({
        ...risk,
        message: `${causeOf(interim, risk.subject)} Then: ${risk.message}`,
        hint: HINT,
      }));
}

export const syncRace: Rule = {
  id: 'sync-race',
  stage: 'diff',
  severity: 'error',
  why: 'A commit changes the spec of an ApplicationSet or of an Application with automated sync, and also the files or cluster Secrets that it reads. These reach it in any order, and in between data is deleted or a database goes to another version. So it is when a cluster Secret is renamed or moved. A workload that only starts without its data for a while is a warning.',
  fix: HINT,
  change(final) {
    const steps = passingErrors(versionStep, final);
    const shifts = [mountChanged, backendChanged].map((rule) => passingErrors(rule, final));
    return final.interims.flatMap((interim) => [
      ...deletions(interim, final),
      ...steps(interim),
      ...shifts
        .flatMap((errorsIn) => errorsIn(interim))
        .map((risk) => ({ ...risk, severity: 'warning' as const })),
    ]);
  },
};
