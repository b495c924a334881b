import type { Cluster } from '../../../core/model/cluster';
import type { Dataset, DatasetClaim } from '../../../core/model/dataset';
import { defineRule, type Observation } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { datasetsOf } from '../data/datasets';
import { copiedClaims, protectionsOf } from '../data/protections';
import { describeData } from './class-volumes';
import { lossesIn } from './losses';

const FIX = 'Declare a backup that copies it off the storage. If it needs none, waive this for its target.';

const keyOf = ({ key }: Dataset, { object }: DatasetClaim): string => `${key} ${object.metadata.name}`;

function withoutBackup(
  cluster: Cluster,
  isJudged: (dataset: Dataset, claim: DatasetClaim) => boolean,
): Observation[] {
  return datasetsOf(cluster).flatMap((dataset) => {
    const copied = copiedClaims(dataset, cluster);
    const exposed = dataset.claims.filter((claim, index) => !copied.has(index) && isJudged(dataset, claim));
    if (exposed.length === 0) return [];
    const part =
      copied.size > 0
        ? ` (${listed(
            exposed.map(({ object }) => object.metadata.name),
            3,
          )})`
        : '';
    const near = protectionsOf(dataset, cluster).find(({ takes, because }) => takes !== 'copy' && because);
    const taken = near?.takes === 'snapshot' ? 'only snapshots' : 'nothing';
    const reason = near ? ` ${near.backup.subject.target} takes ${taken}, because ${near.because}.` : '';
    const unread = cluster.isPartlyLoaded ? ' One may be in an Application that was not read.' : '';
    return {
      subject: dataset.subject,
      severity: unread ? 'warning' : 'error',
      message: `Git declares no backup of ${describeData(dataset)}${part}, and requireBackups is set.${reason}${unread}`,
      hint: FIX,
    };
  });
}

export const backupRequired = defineRule('backup-required', 'check', {
  why: "With `requireBackups: true`, each claim, claim template and operator's database needs a backup that copies it off the storage. A snapshot does not count. `diff` checks only the data that a change adds.",
  fix: FIX,
  isChangeEnough: true,
  cluster: (cluster) => (cluster.facts.requiresBackups ? withoutBackup(cluster, () => true) : []),
  change(comparison) {
    const { before, after } = comparison;
    if (!after.facts.requiresBackups) return [];
    const known = new Set(
      datasetsOf(before).flatMap((dataset) => dataset.claims.map((claim) => keyOf(dataset, claim))),
    );
    const lost = new Set(lossesIn(comparison).flatMap((loss) => (loss.isGuessed ? [] : loss.after.key)));
    // An object without a pair is of a chart that did not render at the base, and may not be new.
    return withoutBackup(
      after,
      (dataset, claim) =>
        !known.has(keyOf(dataset, claim)) &&
        !lost.has(dataset.key) &&
        comparison.pairOf(dataset.subject).after !== undefined,
    );
  },
});
