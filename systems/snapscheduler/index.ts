import { mapAt, textAt, valueAt } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import { labelSelector, selects } from '../../core/kubernetes/selectors';
import type { Cluster } from '../../core/model/cluster';
import type { Resource } from '../../core/model/resource';
import type { Backup, BackupRetention, Coverage } from '../common/backup';
import { isOfKind, objectsOfKind } from '../common/backup-objects';
import { afterSnapshot } from '../common/backup-snapshots';
import { durationHours, isBadSchedule, retentionOfCounts } from '../common/backup-times';
import type { System } from '../common/system';

const group = 'snapscheduler.backube';
const kind = 'SnapshotSchedule';

const SNAPSHOT: Coverage = { takes: 'snapshot', because: 'snapscheduler makes only VolumeSnapshots' };

/** A snapshot goes as soon as either limit is reached. */
function retentionOf(object: KubeObject, schedule: string | undefined): BackupRetention | undefined {
  const expires = textAt(object, 'spec.retention.expires');
  const byCount = retentionOfCounts({ last: valueAt(object, 'spec.retention.maxCount') }, schedule);
  const byAge = expires ? { text: expires, hours: durationHours(expires) } : undefined;
  if (!byCount || !byAge) return byCount ?? byAge;
  return (byCount.hours ?? Infinity) < (byAge.hours ?? Infinity) ? byCount : byAge;
}

function toBackup(subject: Resource, cluster: Cluster): Backup {
  const { object, namespace } = subject;
  const schedule = textAt(object, 'spec.schedule');
  const selector = labelSelector(mapAt(object, 'spec.claimSelector'));
  const snapshotClassName = textAt(object, 'spec.snapshotTemplate.snapshotClassName');
  const rejected = isBadSchedule(schedule ?? '') ? 'snapscheduler rejects its schedule' : undefined;
  return {
    subject,
    schedule,
    retention: retentionOf(object, schedule),
    stoppedBecause: valueAt(object, 'spec.disabled') === true ? 'it is disabled' : rejected,
    covers: (dataset, claim) =>
      claim &&
      dataset.subject.namespace === namespace &&
      selects(selector, claim.object.metadata.labels ?? {})
        ? afterSnapshot(SNAPSHOT, claim, snapshotClassName, cluster)
        : undefined,
  };
}

export const snapscheduler: System = {
  apis: [{ group, charts: ['snapscheduler'], namespaced: kind }],
  backupTool: {
    name: 'snapscheduler',
    mentionedBy: /\bbackube/,
    isPart: (resource) => isOfKind(resource, group, kind),
    backups: (cluster) =>
      objectsOfKind(cluster, { group, kind }).map((subject) => toBackup(subject, cluster)),
  },
};
