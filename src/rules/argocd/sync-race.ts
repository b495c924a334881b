import { describeOutcome, isDestroyed, type Outcome } from '../../../core/fate/outcome';
import type { Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { versionStep } from '../versions/version-step';
import { stakesOf } from '../data/stakes';

const HINT =
  'Merge it in steps: first add the new files and keep the old ones, then change the spec, and last remove what it no longer reads.';

/** The fate of the data, which for a StatefulSet is that of its claims. */
function lossOf(pair: Pair<Resource>, comparison: Comparison): Outcome | undefined {
  const outcome =
    pair.before?.kind === 'StatefulSet' ? comparison.fateOfClaims(pair) : comparison.fateOf(pair);
  return isDestroyed(outcome) ? outcome : undefined;
}

function causeOf({ before }: Comparison): string {
  const racer = before.written.find(({ hasUnseenOwner }) => hasUnseenOwner);
  return `${racer?.target ?? 'Argo CD'} can act on this commit while it still has its old spec.`;
}

function deletions(interim: Comparison, final: Comparison): Risk[] {
  return interim.objects.flatMap((pair) => {
    const { before } = pair;
    const outcome = before && lossOf(pair, interim);
    const stakes = outcome && stakesOf(before, final.before);
    const settled = final.pairOf(before);
    if (!stakes?.holdsData || !before || !outcome || lossOf(settled, final)) return [];
    const what = before.kind === 'StatefulSet' ? `a claim of ${before.target}` : before.target;
    return {
      subject: settled.after ?? before,
      states: [before.namespace, outcome.cause],
      severity: stakes.isKept ? 'warning' : 'error',
      message: `${causeOf(interim)} Then ${what} ${describeOutcome(outcome)}. ${stakes.loss}`,
      hint: HINT,
    };
  });
}

function versionSteps(interim: Comparison, final: Comparison): Risk[] {
  const errorsOf = (comparison: Comparison): Risk[] =>
    (versionStep.change?.(comparison) ?? []).filter(
      (one): one is Risk => 'subject' in one && one.severity !== 'warning',
    );
  const steps = errorsOf(interim);
  const told = new Set(steps.length > 0 ? errorsOf(final).map(({ subject }) => subject.target) : []);
  return steps
    .filter(({ subject }) => !told.has(subject.target))
    .map((step) => ({ ...step, message: `${causeOf(interim)} Then: ${step.message}`, hint: HINT }));
}

export const syncRace: Rule = {
  id: 'sync-race',
  stage: 'diff',
  severity: 'error',
  why: 'One commit changes or removes an ApplicationSet or an Application with automated sync, and also files that it reads. It may act on the commit before its owner does, and with its old spec those files delete data or take a database to another version.',
  fix: 'Merge in steps: add the new files, then change the spec, then remove the old files.',
  change: (final) =>
    final.interims.flatMap((interim) => [...deletions(interim, final), ...versionSteps(interim, final)]),
};
