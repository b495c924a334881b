import { groupBy, unique } from '../../../core/data';
import { latest } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { causeOf, type Cause } from './causes';
import { describeData } from './class-volumes';
import { lossesIn, type Loss } from './losses';
import { mentionsBackups } from './marks';

const HINT = 'Keep the backup, or declare another in the same change. If the data needs none, waive this.';

/** Why the data may still have a backup. */
function whyUnsure({ isGuessed, sparesExisting }: Loss, comparison: Comparison): string | undefined {
  if (sparesExisting)
    return 'That holds for a new volume, as in a rebuilt cluster. An existing one keeps the jobs that it has.';
  if (isGuessed) return 'Git does not show whether the new object holds the old data.';
  if (comparison.after.isPartlyLoaded) return 'Another backup may be in an Application that was not read.';
  const unrendered = comparison.releases.find(
    (pair) =>
      pair.after &&
      !pair.after.isInflated &&
      !comparison.after.rendered.some(({ release }) => release === pair.after) &&
      !pair.before &&
      mentionsBackups(JSON.stringify([pair.after.chartName, pair.after.values])),
  );
  return unrendered && `Another backup may be in ${latest(unrendered).target}, which was not rendered.`;
}

function describeLoss({ before, after, claims }: Loss): string {
  const names = claims.flatMap((index) => after.claims[index]?.object.metadata.name ?? []);
  const isPart = after.form === 'template' && claims.length < after.claims.length;
  const data = isPart ? `${describeData(after)} (${listed(names, 3)})` : describeData(after);
  return before.key === after.key ? data : `${data} (in place of ${before.label})`;
}

interface ExplainedLoss {
  readonly loss: Loss;
  readonly cause: Cause;
}

/** If the data had several backups, one that may go on decides. */
function explain(loss: Loss, comparison: Comparison): ExplainedLoss {
  const [first, ...others] = loss.lost;
  const cause = causeOf(loss, first.backup, comparison);
  const causes = [cause, ...others.map(({ backup }) => causeOf(loss, backup, comparison))];
  const uncertain = causes.find(({ whyUncertain }) => whyUncertain);
  return { loss, cause: uncertain ?? { ...cause, whyUncertain: whyUnsure(loss, comparison) } };
}

function toRisk(group: readonly [ExplainedLoss, ...ExplainedLoss[]], { after }: Comparison): Risk {
  const [{ cause, loss: first }] = group;
  const losses = group.map(({ loss }) => loss);
  const hadCopy = first.lost[0].takes === 'copy';
  const backups = unique(losses.flatMap(({ lost }) => lost.map(({ backup }) => backup.subject.target)));
  const lost = `${hadCopy ? 'backup' : 'snapshot schedule'} (${listed(backups, 3)})`;
  const ending = `That ends the last ${lost} of ${listed(losses.map(describeLoss), 5)}.`;
  const { target, namespace, owner }: Partial<Resource> = cause.subject;
  const location = cause.locate();
  const subject = { target, namespace, owner, cluster: after.facts.name, locate: () => location };
  return {
    subject,
    severity: hadCopy && !cause.whyUncertain ? 'error' : 'warning',
    states: [first.lost[0].takes, ...losses.map((loss) => [loss.after.key, loss.claims])],
    message: [cause.text, ending, cause.whyUncertain].filter(Boolean).join(' '),
    hint: [cause.hint, HINT].filter(Boolean).join(' '),
    supersedes: ['empty-backup'],
    supersededBy: ['driver-removed'],
  };
}

export const backupLost = defineRule('backup-lost', 'diff', {
  why: 'Data that stays in the cluster loses the last backup that Git declares for it: the schedule or its tool is removed or paused, it no longer selects the data, or it no longer copies the data off the storage. A claim that takes the place of another counts as the same data. It is a warning if the schedule leaves Git and keeps running, if the workload is scaled to zero, if only new volumes lose it, if the data had only snapshots, or if something that Stowage could not read may declare another backup.',
  fix: HINT,
  change(comparison) {
    const explained = lossesIn(comparison).map((loss) => explain(loss, comparison));
    const groups = groupBy(explained, ({ loss, cause: { subject, text, whyUncertain } }) => {
      const { namespace }: Partial<Resource> = subject;
      return [subject.target, namespace, text, whyUncertain, loss.lost[0].takes].join('\n');
    });
    return [...groups.values()].map((group) => toRisk(group, comparison));
  },
});
