import { isMap, mapsAt, textAt, unique, valueAt } from '../../core/data';
import { sumDuration } from '../../core/duration';
import { annotationOf } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { Dataset } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import type { Archive, Backup, BackupReference, BackupTool, Coverage } from '../common/backup';
import { isOfKind, objectNamed, objectsOfKind } from '../common/backup-objects';
import { isBadSchedule } from '../common/backup-times';
import { BARMAN_PLUGIN, builtInStore, enabledPlugins, OBJECT_STORE, pluginStore, type Store } from './stores';
import { startFailureAfterRebuild } from './rebuild';
import { lastBackup } from './records';

const group = 'postgresql.cnpg.io';
const CLUSTER = { group, kind: 'Cluster' };
const RETENTION_UNITS = { d: 24, w: 7 * 24, m: 31 * 24 };

/** What a ScheduledBackup saves of its Cluster, given its method. */
interface Method {
  readonly coverage: Coverage;
  readonly store?: Store;
  readonly fault?: string;
}

const failing = (fault: string): Method => ({ coverage: { takes: 'nothing' }, fault });

function pluginMethod({ object }: Resource, database: Resource, cluster: Cluster): Method {
  const plugin = textAt(object, 'spec.pluginConfiguration.name');
  if (!plugin) return failing('its method is plugin, and its pluginConfiguration names none');
  if (!enabledPlugins(database).some(({ name }) => name === plugin))
    return failing(`${database.target} does not enable the plugin ${plugin}`);
  if (plugin !== BARMAN_PLUGIN)
    return { coverage: { takes: 'copy', assumes: `the plugin ${plugin} copies the data off the storage` } };
  const store = pluginStore(database, cluster);
  if (!store) return failing(`${database.target} gives the plugin no barmanObjectName`);
  const assumes = store.missingName && `ObjectStore/${store.missingName} exists outside Git`;
  // The plugin's manual asks for the flag, but the operator hands the WAL to every enabled plugin.
  const caveat = enabledPlugins(database).some(({ isWALArchiver }) => isWALArchiver === true)
    ? undefined
    : `no plugin of ${database.target} has isWALArchiver: true, and a backup cannot be restored without its WAL`;
  return { coverage: { takes: 'copy', assumes, caveat }, store };
}

function methodOf(scheduled: Resource, database: Resource, cluster: Cluster): Method {
  const stated = textAt(scheduled.object, 'spec.method');
  if (stated === 'plugin') return pluginMethod(scheduled, database, cluster);
  const method = stated ?? 'barmanObjectStore';
  if (!isMap(valueAt(database.object, ['spec', 'backup', method]))) {
    const named = stated ?? `${method} by default`;
    return failing(`its method is ${named}, and ${database.target} has no spec.backup.${method}`);
  }
  return method === 'volumeSnapshot'
    ? { coverage: { takes: 'snapshot', because: 'its method is volumeSnapshot' } }
    : { coverage: { takes: 'copy' }, store: builtInStore(database) };
}

/** The first field is the seconds, and the last one, the day of the week, may be left out. */
function isRejected(schedule: string): boolean {
  if (/^@|[$<{]/.test(schedule)) return isBadSchedule(schedule);
  const [seconds, ...rest] = schedule.trim().split(/\s+/);
  return [`${seconds} * * * *`, (rest.length === 4 ? [...rest, '*'] : rest).join(' ')].some(isBadSchedule);
}

const isHibernated = (database?: Resource): boolean =>
  database !== undefined && annotationOf(database.object, 'cnpg.io/hibernation') === 'on';

function whyStopped({ object }: Resource, database: Resource | undefined): string | undefined {
  if (valueAt(object, 'spec.suspend') === true) return 'it is suspended';
  if (isRejected(textAt(object, 'spec.schedule') ?? ''))
    return 'CloudNativePG rejects its schedule, whose first field is the seconds';
  return database && isHibernated(database) ? `${database.target} is hibernated` : undefined;
}

function toBackup(subject: Resource, cluster: Cluster): Backup {
  const { object, namespace } = subject;
  const name = textAt(object, 'spec.cluster.name') ?? '';
  const database = objectNamed(cluster, CLUSTER, name, namespace);
  const { coverage, store, fault }: Partial<Method> = database ? methodOf(subject, database, cluster) : {};
  const missing: BackupReference[] = [];
  if (!database) missing.push({ kind: 'Cluster', name, namespace, at: ['spec', 'cluster', 'name'] });
  if (store?.missingName)
    missing.push({ kind: 'ObjectStore', name: store.missingName, namespace, at: ['spec', 'method'] });
  const policy = store?.retentionPolicy;
  return {
    subject,
    schedule: textAt(object, 'spec.schedule'),
    retention: policy ? { text: policy, hours: sumDuration(policy, RETENTION_UNITS) } : undefined,
    destination: store?.address,
    secrets: store?.secrets,
    stoppedBecause: fault ?? whyStopped(subject, database),
    isDataAtRest: isHibernated(database),
    uses: store?.resource && [store.resource],
    missing,
    covers: ({ subject: owner }) =>
      isOfKind(owner, group, 'Cluster') && owner.name === name && owner.namespace === namespace
        ? coverage
        : undefined,
  };
}

/** A Cluster archives its WAL whether or not anything schedules a backup. */
function archivesOf(writer: Resource, cluster: Cluster): Archive[] {
  const addresses = [builtInStore(writer), pluginStore(writer, cluster)].flatMap(
    (store) => store?.address ?? [],
  );
  return unique(addresses).map((address) => ({
    writer,
    address,
    effect:
      'A new Cluster refuses an archive that is not empty, so its WAL piles up on its volume. If both do write, neither can be restored reliably.',
    safeWay: 'Give the new Cluster a serverName or a destinationPath of its own.',
  }));
}

/** A Backup object or a VolumeSnapshot is gone with the old cluster, so only an object store restores a new one. */
function restoredFrom({ subject }: Dataset, cluster: Cluster): Resource | undefined {
  if (!isOfKind(subject, group, 'Cluster')) return undefined;
  const sourceName = textAt(subject.object, 'spec.bootstrap.recovery.source');
  const source = mapsAt(subject.object, 'spec.externalClusters').find(({ name }) => name === sourceName);
  if (!source?.plugin && !source?.barmanObjectStore) return undefined;
  const storeName = textAt(source, 'plugin.parameters.barmanObjectName');
  return objectNamed(cluster, OBJECT_STORE, storeName, subject.namespace) ?? subject;
}

export const cnpgBackups: BackupTool = {
  name: 'cnpg',
  mentionedBy: /\b(barmancloud\.|ScheduledBackup)/,
  lastBackup,
  startFailureAfterRebuild,
  isPart: (resource) =>
    isOfKind(resource, group, 'Cluster', 'ScheduledBackup') ||
    isOfKind(resource, OBJECT_STORE.group, OBJECT_STORE.kind),
  backups: (cluster) =>
    objectsOfKind(cluster, { group, kind: 'ScheduledBackup' }).map((subject) => toBackup(subject, cluster)),
  archives: (cluster) => objectsOfKind(cluster, CLUSTER).flatMap((writer) => archivesOf(writer, cluster)),
  restoredFrom,
};
