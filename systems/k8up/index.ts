import { isMap, mapAt, textAt, valueAt } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { Resource } from '../../core/model/resource';
import type { Backup, BackupRetention } from '../common/backup';
import { backendAddressOf, isOfKind, objectsOfKind, secretsOfBackend } from '../common/backup-objects';
import { isBadSchedule, retentionOfCounts } from '../common/backup-times';
import type { System } from '../common/system';
import { coverageBy, GROUP } from './selection';
import { lastBackup } from './records';

/** k8up keeps this many daily backups whenever keepDaily is not above zero, whatever else is set. */
const DEFAULT_DAILY = 14;

function retentionOf(schedule: KubeObject, cron: string): BackupRetention | undefined {
  if (!isMap(valueAt(schedule, 'spec.prune'))) return undefined;
  const kept = mapAt(schedule, 'spec.prune.retention');
  const counts = {
    last: kept.keepLast,
    hourly: kept.keepHourly,
    daily: Number(kept.keepDaily) > 0 ? kept.keepDaily : DEFAULT_DAILY,
    weekly: kept.keepWeekly,
    monthly: kept.keepMonthly,
    yearly: kept.keepYearly,
  };
  return retentionOfCounts(counts, cron);
}

function whyStopped(schedule: KubeObject, cron: string): string | undefined {
  if (!isMap(valueAt(schedule, 'spec.backup'))) return 'it has no spec.backup';
  return isBadSchedule(cron) ? 'k8up rejects its schedule' : undefined;
}

function toBackup(subject: Resource, cluster: Cluster): Backup {
  const { object } = subject;
  const schedule = textAt(object, 'spec.backup.schedule');
  // For `@daily-random` and its like, k8up picks the time itself.
  const cron = (schedule ?? '').replace(/^(@(hourly|daily|weekly|monthly|yearly|annually))-random$/, '$1');
  const backend = valueAt(object, 'spec.backup.backend') ?? valueAt(object, 'spec.backend');
  return {
    subject,
    schedule,
    retention: retentionOf(object, cron),
    destination: backendAddressOf(backend) ?? backendAddressOf(valueAt(object, 'spec.backend')),
    secrets: secretsOfBackend(backend, subject.namespace),
    stoppedBecause: whyStopped(object, cron),
    covers: (dataset, claim) => claim && coverageBy(subject, dataset, claim, cluster),
  };
}

export const k8up: System = {
  apis: [
    {
      group: GROUP,
      charts: ['k8up'],
      namespaced: 'Archive Backup Check PodConfig PreBackupPod Prune Restore Schedule Snapshot',
    },
  ],
  backupTool: {
    name: 'k8up',
    mentionedBy: /\bk8up\.io/,
    lastBackup,
    isPart: (resource) => isOfKind(resource, GROUP, 'Schedule', 'PreBackupPod'),
    backups: (cluster) =>
      objectsOfKind(cluster, { group: GROUP, kind: 'Schedule' }).map((schedule) =>
        toBackup(schedule, cluster),
      ),
  },
};
