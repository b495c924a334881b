import { getOwn, textAt, textsAt, valueAt } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { DatasetClaim } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import { once } from '../../core/read';
import { withoutUrlCredentials } from '../../core/secrets';
import { withoutTrailingSlash } from '../../core/text';
import type { Backup, BackupRetention, BackupTool, Coverage } from '../common/backup';
import { isOfKind, isRunning, objectsOfKind } from '../common/backup-objects';
import { durationHours, isBadSchedule, retentionOfCounts } from '../common/backup-times';
import { backupTargetUrl, GROUP, isConfigMap, isInstalledBy, settingsIn } from './settings';
import { asksFor, IGNORED_BECAUSE, volumeOf, type LonghornVolume } from './volumes';
import { olderVolumes } from './older-volumes';
import { lastBackup } from './records';

/** The other tasks only clean up, or save Longhorn's own objects. */
const TASKS: Readonly<Record<string, Coverage['takes']>> = {
  backup: 'copy',
  'backup-force-create': 'copy',
  snapshot: 'snapshot',
  'snapshot-force-create': 'snapshot',
};

const DETACHED: Coverage = {
  takes: 'nothing',
  because: 'no running pod keeps the volume attached, and allowRecurringJobWhileVolumeDetached is off',
};

const volumesIn = once((cluster: Cluster) => once((claim: DatasetClaim) => volumeOf(claim, cluster)));

const isAgeBased = (job: KubeObject): boolean => textAt(job, 'spec.retentionPolicy') === 'age-based';

function retentionOf(job: KubeObject): BackupRetention | undefined {
  const age = textAt(job, 'spec.retainAge') ?? '0s';
  if (isAgeBased(job)) return { text: age, hours: durationHours(age) };
  const last = Math.max(Number(valueAt(job, 'spec.retain')) || 0, 1);
  return retentionOfCounts({ last }, textAt(job, 'spec.cron'));
}

function whyStopped(job: KubeObject): string | undefined {
  if (isBadSchedule(textAt(job, 'spec.cron') ?? '')) return 'Longhorn rejects its cron line';
  return isAgeBased(job) && retentionOf(job)?.hours === 0
    ? 'it is age-based and has no retainAge'
    : undefined;
}

function copyOf(volume: LonghornVolume, claim: DatasetClaim, cluster: Cluster): Coverage {
  const { backupTargetName: name } = volume;
  const target = name === 'default' ? 'backup target' : `backup target named ${name}`;
  const url = backupTargetUrl(name, cluster);
  if (url === '') return { takes: 'nothing', because: `Git gives Longhorn no ${target}` };
  const takesDetached = String(settingsIn(cluster).allowRecurringJobWhileVolumeDetached) === 'true';
  const isAttached = claim.users.some(({ workload }) => isRunning(workload));
  const mayBeDetached = claim.isFullyKnown && !isAttached && !takesDetached;
  // A claim that nothing in Git mounts may have a pod from elsewhere.
  if (mayBeDetached && claim.users.length > 0 && isInstalledBy(cluster)) return DETACHED;
  const assumptions = [
    volume.assumes,
    url === undefined && `Longhorn has a ${target}`,
    mayBeDetached && 'a pod keeps the volume attached',
  ];
  return {
    takes: 'copy',
    assumes: assumptions.filter(Boolean).join(', and ') || undefined,
    destination: name === 'default' ? undefined : url ? describeTarget(url) : `BackupTarget/${name}`,
  };
}

/** In `s3://BUCKET@REGION/PATH`, what looks like a user is the bucket. */
function describeTarget(url: string): string {
  const shown = /^(s3|azblob):\/\/[a-z\d.-]+@[^@]*$/.test(url) ? url : withoutUrlCredentials(url);
  return withoutTrailingSlash(shown);
}

function toBackups(subject: Resource, cluster: Cluster): Backup[] {
  const { object, name } = subject;
  const task = textAt(object, 'spec.task') ?? '';
  const takes = getOwn(TASKS, task);
  if (!takes) return [];
  const groups = textsAt(object, 'spec.groups');
  const url = takes === 'copy' ? backupTargetUrl('default', cluster) : undefined;
  const covers: Backup['covers'] = (_, claim, earlier) => {
    const volume = claim && (earlier ? volumeOf(claim, cluster, earlier) : volumesIn(cluster)(claim));
    if (!volume) return undefined;
    if (!asksFor(volume.labels, name, groups))
      return asksFor(volume.ignoredLabels, name, groups)
        ? { takes: 'nothing', because: IGNORED_BECAUSE }
        : undefined;
    return takes === 'copy'
      ? copyOf(volume, claim, cluster)
      : { takes, because: `its task is ${task}`, assumes: volume.assumes };
  };
  return [
    {
      subject,
      schedule: textAt(object, 'spec.cron'),
      retention: retentionOf(object),
      destination: url ? describeTarget(url) : undefined,
      stoppedBecause: whyStopped(object),
      covers,
    },
  ];
}

export const longhornBackups: BackupTool = {
  name: 'longhorn',
  mentionedBy: /\b(RecurringJob|recurring-job)/,
  lastBackup,
  olderVolumes,
  isPart: (resource) =>
    isOfKind(resource, GROUP, 'RecurringJob', 'BackupTarget', 'Setting', 'Volume') || isConfigMap(resource),
  backups: (cluster) =>
    objectsOfKind(cluster, { group: GROUP, kind: 'RecurringJob' }).flatMap((job) => toBackups(job, cluster)),
  restoredFrom: ({ claims: [claim] }, cluster) => claim && volumesIn(cluster)(claim)?.restoredFrom,
};
