import { canonical, unique } from '../../../core/data';
import { identityOf, isChanged } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import type { BackupReference } from '../../../systems/common/backup';
import { datasetsOf } from '../data/datasets';
import { backupsOf, protectionsOf, type DeclaredBackup } from '../data/protections';
import { describeData, isClassVolumes, withClassVolumes } from './class-volumes';
import { isAllRead } from './declared';
import { judgeMissing } from './missing-targets';
import { sidesOf } from './staying-data';

function selectsNothing({ subject, missing = [], stoppedBecause }: DeclaredBackup, cluster: Cluster): Risk[] {
  if (missing.length > 0 || !isAllRead(cluster) || datasetsOf(cluster).length === 0) return [];
  const effect = stoppedBecause
    ? `copies nothing, because ${stoppedBecause}`
    : 'selects no data that Git declares';
  const hint = 'Correct what it selects. If it is for objects alone, or for data outside Git, waive this.';
  return [{ subject, severity: 'warning', message: `${subject.target} ${effect}.`, hint }];
}

function takesNothing(backup: DeclaredBackup, cluster: Cluster): Risk[] {
  const selected = datasetsOf(cluster).flatMap((dataset) =>
    protectionsOf(dataset, cluster).flatMap((protection) =>
      protection.backup === backup ? { dataset, protection } : [],
    ),
  );
  if (selected.length === 0) return selectsNothing(backup, cluster);
  if (selected.some(({ protection }) => protection.takes !== 'nothing')) return [];
  // A schedule that saves only the Kubernetes objects is fine if another backup copies the data.
  const exposed = selected.filter(({ dataset }) =>
    protectionsOf(dataset, cluster).every(({ takes }) => takes === 'nothing'),
  );
  const [first] = exposed;
  if (!first) return [];
  const { subject, stoppedBecause } = backup;
  const { because, assumes } = first.protection;
  const isCertain =
    cluster.isComplete && isAllRead(cluster) && !stoppedBecause && !assumes && !isClassVolumes(first.dataset);
  const data = listed(unique(exposed.map(({ dataset }) => describeData(dataset))), 5);
  return [
    {
      subject,
      severity: isCertain ? 'error' : 'warning',
      message: `${subject.target} selects ${data}, and copies none of the bytes${because ? `, because ${because}` : ''}.`,
      hint: 'Remove that cause. If the data needs no backup, waive this.',
    },
  ];
}

const keyOf = ({ kind, namespace, name }: BackupReference): string => canonical([kind, namespace, name]);

export const emptyBackup = defineRule('empty-backup', 'check', {
  severity: 'warning',
  why: 'A backup names something that Git does not have, selects no data, or selects claims and copies none of their contents. In `diff`, a newly missing target is an error if the change deletes it, or if Git has an almost identical name. In `check`, it is an error only if the mistake is certain and the cluster is generated from a cluster file.',
  fix: 'Correct the name or the selector, or turn on what copies the bytes.',
  isChangeEnough: true,
  cluster(given) {
    if (backupsOf(given).length === 0) return [];
    const cluster = withClassVolumes(given);
    return backupsOf(cluster).flatMap((backup) => [
      ...(backup.missing ?? []).flatMap((target) => judgeMissing(backup, target, cluster)),
      ...takesNothing(backup, cluster),
    ]);
  },
  change(comparison) {
    const { before, after } = sidesOf(comparison);
    const olds = new Map(backupsOf(before).map((backup) => [identityOf(backup.subject), backup]));
    const known = new Set([...olds.values()].flatMap(({ missing = [] }) => missing.map(keyOf)));
    return backupsOf(after).flatMap((backup) => {
      const old = olds.get(identityOf(backup.subject));
      const isEdited = isChanged({ before: old?.subject, after: backup.subject });
      const empty =
        isEdited && (!old || takesNothing(old, before).length === 0) ? takesNothing(backup, after) : [];
      return [
        ...(backup.missing ?? [])
          .filter((target) => !known.has(keyOf(target)))
          .flatMap((target) => judgeMissing(backup, target, after, comparison)),
        ...empty.map((risk): Risk => ({ ...risk, severity: 'warning' })),
      ];
    });
  },
});
