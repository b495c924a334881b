import { isMap, mapAt, textAt, valueAt, type Data } from '../../core/data';
import { sumDuration } from '../../core/duration';
import type { KubeObject } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { Dataset, DatasetClaim } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import type { Backup, BackupRetention, Coverage } from '../common/backup';
import { isClaimNamed, isOfKind, missingClaim, objectsOfKind, populatorOf } from '../common/backup-objects';
import { afterSnapshot } from '../common/backup-snapshots';
import { isBadSchedule, retentionOfCounts } from '../common/backup-times';
import type { System } from '../common/system';
import { describeRepository, holdsAddress, resticArchives } from './repositories';
import { lastBackup } from './records';

const group = 'volsync.backube';
const SOURCE = { group, kind: 'ReplicationSource' };

/** `kopia` is the mover of a widely used fork. */
const MOVERS = ['restic', 'kopia', 'rclone', 'rsync', 'rsyncTLS', 'syncthing', 'external'] as const;
type Mover = (typeof MOVERS)[number];

const RESTIC_UNITS = { h: 1, d: 24, m: 31 * 24, y: 366 * 24 };

function retentionOf(
  mover: Mover | undefined,
  settings: Data,
  schedule?: string,
): BackupRetention | undefined {
  if (mover !== 'restic' && mover !== 'kopia') return undefined;
  const { last, latest, hourly, daily, weekly, monthly, yearly, within } = mapAt(settings, 'retain');
  const counts = retentionOfCounts(
    { last: last ?? latest, hourly, daily, weekly, monthly, yearly },
    schedule,
  );
  if (typeof within !== 'string')
    return counts ?? (mover === 'restic' ? retentionOfCounts({ last: 1 }, schedule) : undefined);
  return {
    text: [counts?.text ?? [], `all within ${within}`].flat().join(', '),
    hours: Math.max(counts?.hours ?? 0, sumDuration(within, RESTIC_UNITS) ?? 0) || undefined,
  };
}

function destinationOf(settings: Data, source: Resource, cluster: Cluster): string | undefined {
  const repository = textAt(settings, 'repository');
  if (repository) return describeRepository(repository, source, cluster);
  const path = textAt(settings, 'rcloneDestPath');
  return path ? `${textAt(settings, 'rcloneConfigSection') ?? ''}:${path}` : textAt(settings, 'address');
}

function whyStopped(source: KubeObject, movers: readonly Mover[]): string | undefined {
  if (valueAt(source, 'spec.paused') === true) return 'it is paused';
  if (movers.length !== 1) return movers.length === 0 ? 'it has no mover' : 'it has more than one mover';
  if (textAt(source, 'spec.trigger.manual'))
    return 'it has a manual trigger, which runs once and overrides any schedule';
  const schedule = textAt(source, 'spec.trigger.schedule');
  return schedule && isBadSchedule(schedule) ? 'VolSync rejects its schedule' : undefined;
}

function coverageOf(
  mover: Mover | undefined,
  settings: Data,
  claim: DatasetClaim,
  cluster: Cluster,
): Coverage {
  if (mover === 'syncthing')
    return { takes: 'nothing', because: 'Syncthing passes every change on at once, deletions too' };
  const { copyMethod } = settings;
  const snapshotClassName =
    copyMethod === 'Snapshot' ? textAt(settings, 'volumeSnapshotClassName') : undefined;
  const isStaged = copyMethod === 'Snapshot' || copyMethod === 'Clone';

  const isReplica = mover === 'rsync' || mover === 'rsyncTLS' || mover === 'external';
  const copy: Coverage = {
    takes: 'copy',
    assumes: isReplica ? 'its destination is on other storage' : undefined,
  };
  return isStaged ? afterSnapshot(copy, claim, snapshotClassName, cluster) : copy;
}

function toBackup(subject: Resource, cluster: Cluster, datasets: readonly Dataset[]): Backup {
  const { object, namespace } = subject;
  const movers = MOVERS.filter((name) => isMap(valueAt(object, ['spec', name])));
  const [mover] = movers;
  const settings = mapAt(object, ['spec', mover ?? '']);
  const name = textAt(object, 'spec.sourcePVC') ?? '';
  const schedule = textAt(object, 'spec.trigger.schedule');
  return {
    subject,
    schedule: schedule || (textAt(object, 'spec.trigger.manual') ? undefined : 'continuous'),
    retention: retentionOf(mover, settings, schedule),
    destination: destinationOf(settings, subject, cluster),
    stoppedBecause: whyStopped(object, movers),
    secrets: ['repository', 'rcloneConfig']
      .flatMap((key) => textAt(settings, key) ?? [])
      .map((secret) => ({ name: secret, namespace })),
    missing: name ? missingClaim({ name, namespace, at: ['spec', 'sourcePVC'] }, datasets) : [],
    covers: (dataset, claim) =>
      claim && dataset.subject.namespace === namespace && isClaimNamed(name, dataset, claim)
        ? coverageOf(mover, settings, claim, cluster)
        : undefined,
  };
}

export const volsync: System = {
  apis: [{ group, charts: ['volsync'], namespaced: 'ReplicationDestination ReplicationSource' }],
  referrers: [
    { ...SOURCE, claimFields: ['spec.sourcePVC'] },
    { group, kind: 'ReplicationDestination', claimFields: ['spec.*.destinationPVC'] },
  ],
  backupTool: {
    name: 'volsync',
    mentionedBy: /\bbackube/,
    lastBackup,
    isPart: (resource) =>
      isOfKind(resource, group, 'ReplicationSource', 'ReplicationDestination') || holdsAddress(resource),
    backups: (cluster, datasets) =>
      objectsOfKind(cluster, SOURCE).map((source) => toBackup(source, cluster, datasets)),
    archives: (cluster) => resticArchives(objectsOfKind(cluster, SOURCE), cluster),
    restoredFrom: (dataset, cluster) =>
      populatorOf(dataset, cluster, { group, kind: 'ReplicationDestination' }),
  },
};
