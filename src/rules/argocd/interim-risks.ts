import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import type { Severity } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { backendChanged } from '../data/backend-changed';
import { dataAtRiskOf, severityOfLoss } from '../data/data-at-risk';
import { mountChanged } from '../mounts/mount-changed';
import { versionStep } from '../versions/version-step';

/** How a finding says why the cluster may get into another state than the final one. */
interface Wording {
  readonly causeOf: (racer: string) => string;
  readonly hint: string;
}

/** Whether this is the state in which an ApplicationSet updates every field of its Applications, despite its settings. */
export const isWholeUpdate = ({ after }: Comparison): boolean =>
  after.written.some(({ updatesEveryField }) => updatesEveryField);

function racerOf({ before }: Comparison, { owner }: Partial<Resource>): string {
  const racer = before.written.find(({ hasUnseenOwner }) => hasUnseenOwner) ?? owner;
  return racer?.target ?? '';
}

function deletions(interim: Comparison, final: Comparison, { causeOf, hint }: Wording): Risk[] {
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
      message: `${causeOf(racerOf(interim, before))} Then ${what} ${describeOutcome(outcome)}. ${data.loss}`,
      hint,
    };
  });
}

const errorsOf = (rule: Rule, comparison: Comparison): Risk[] =>
  (rule.change?.(comparison) ?? []).flatMap((risk) =>
    'subject' in risk && risk.severity !== 'warning' ? risk : [],
  );

/** Finds what the interim states do to data and the final state does not. */
export function risksOnTheWay(final: Comparison, interims: readonly Comparison[], wording: Wording): Risk[] {
  const { causeOf, hint } = wording;
  const interimErrors = (rule: Rule, severity: Severity): Risk[] => {
    const risks = interims.flatMap((interim) =>
      errorsOf(rule, interim).map((risk) => {
        const message = `${causeOf(racerOf(interim, risk.subject))} Then: ${risk.message}`;
        return { ...risk, severity, message, hint };
      }),
    );
    const lasting = risks.length > 0 ? errorsOf(rule, final).map(({ subject }) => subject.target) : [];
    return risks.filter(({ subject }) => !lasting.includes(subject.target));
  };
  return [
    ...interims.flatMap((interim) => deletions(interim, final, wording)),
    ...interimErrors(versionStep, 'error'),
    ...[mountChanged, backendChanged].flatMap((rule) => interimErrors(rule, 'warning')),
  ];
}
