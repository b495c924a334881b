import { mapAt, textAt, valueAt } from '../../core/data';
import { labelSelector, selects } from '../../core/kubernetes/selectors';
import type { Cluster } from '../../core/model/cluster';
import type { Dataset } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import type { Backup, SecretName } from '../common/backup';
import { isOfKind, objectsOfKind, populatorOf, secretsOfBackend } from '../common/backup-objects';
import { retentionOfCounts } from '../common/backup-times';
import type { System } from '../common/system';
import { archivesOf, coverageBy, GROUP, missingClaimsOf, repositoriesOf, type Repository } from './policies';
import { lastBackup } from './records';
import { referrers } from './references';

const POLICY = { group: GROUP, kind: 'SnapshotPolicy' };
const SCHEDULE = { group: GROUP, kind: 'SnapshotSchedule' };

function runs({ object, namespace }: Resource, policy: Resource): boolean {
  if (namespace !== policy.namespace) return false;
  const name = textAt(object, 'spec.policyRef.name');
  return name === undefined
    ? selects(labelSelector(valueAt(object, 'spec.policySelector')), policy.object.metadata.labels ?? {})
    : name === policy.name;
}

const isSuspended = ({ object }: Resource): boolean => valueAt(object, 'spec.schedule.suspend') === true;

function whyStopped(
  policy: Resource,
  schedule: Resource | undefined,
  repositories: readonly Repository[],
): string | undefined {
  if (valueAt(policy.object, 'spec.suspend') === true) return 'it is suspended';
  if (!schedule) return 'no SnapshotSchedule of its namespace names or selects it';
  if (isSuspended(schedule)) return `${schedule.target} is suspended`;
  const faults = repositories.map(({ declared }) => {
    if (valueAt(declared?.object, 'spec.suspend') === true) return `${declared?.target} is suspended`;
    return textAt(declared?.object, 'spec.mode') === 'ReadOnly'
      ? `${declared?.target} is read-only`
      : undefined;
  });
  return faults.every(Boolean) ? faults[0] : undefined;
}

function secretsOf(repository: Resource | undefined): SecretName[] {
  const { backend, encryption } = mapAt(repository?.object, 'spec');
  return secretsOfBackend({ backend, encryption }, repository?.namespace);
}

/** The policy is the subject, because it has the claims, the repository and the retention. */
function toBackup(policy: Resource, cluster: Cluster, datasets: readonly Dataset[]): Backup {
  const schedules = objectsOfKind(cluster, SCHEDULE).filter((schedule) => runs(schedule, policy));
  const schedule = schedules.find((candidate) => !isSuspended(candidate)) ?? schedules[0];
  const cron = textAt(schedule?.object, 'spec.schedule.cron');
  const repositories = repositoriesOf(policy, cluster);
  const kept = mapAt(policy.object, 'spec.retention');
  const counts = {
    last: kept.keepLatest,
    hourly: kept.keepHourly,
    daily: kept.keepDaily,
    weekly: kept.keepWeekly,
    monthly: kept.keepMonthly,
    yearly: kept.keepAnnual,
  };
  return {
    subject: policy,
    schedule: cron,
    // H stands for one value of its field, and 1 is valid in every field.
    retention: retentionOfCounts(counts, cron?.replace(/\bH\//g, '*/').replace(/\bH\b/g, '1')),
    destination: repositories.map(({ address }) => address).join(', ') || undefined,
    stoppedBecause: whyStopped(policy, schedule, repositories),
    secrets: repositories.length === 1 ? secretsOf(repositories[0]?.declared) : [],
    missing: [
      ...missingClaimsOf(policy, datasets),
      ...repositories.filter(({ declared }) => !declared).map(({ reference }) => reference),
    ],
    covers: (dataset, claim) => claim && coverageBy(policy, dataset, claim, cluster),
  };
}

function schedulesWithoutPolicy(cluster: Cluster): Backup[] {
  const policies = objectsOfKind(cluster, POLICY);
  return objectsOfKind(cluster, SCHEDULE).flatMap((subject) => {
    const name = textAt(subject.object, 'spec.policyRef.name');
    if (name === undefined || policies.some((policy) => runs(subject, policy))) return [];
    return {
      subject,
      schedule: textAt(subject.object, 'spec.schedule.cron'),
      stoppedBecause: isSuspended(subject) ? 'it is suspended' : undefined,
      missing: [{ kind: POLICY.kind, name, namespace: subject.namespace, at: ['spec', 'policyRef', 'name'] }],
      covers: () => undefined,
    };
  });
}

export const kopiur: System = {
  apis: [
    {
      group: GROUP,
      charts: ['kopiur'],
      namespaced: 'Maintenance Repository Restore Snapshot SnapshotPolicy SnapshotSchedule',
      cluster: 'ClusterRepository',
    },
  ],
  referrers,
  backupTool: {
    name: 'kopiur',
    mentionedBy: /\bkopiur\./,
    lastBackup,
    isPart: (resource) =>
      isOfKind(resource, GROUP, POLICY.kind, SCHEDULE.kind, 'Repository', 'ClusterRepository', 'Restore'),
    backups: (cluster, datasets) => [
      ...objectsOfKind(cluster, POLICY).map((policy) => toBackup(policy, cluster, datasets)),
      ...schedulesWithoutPolicy(cluster),
    ],
    archives: (cluster) => objectsOfKind(cluster, POLICY).flatMap((policy) => archivesOf(policy, cluster)),
    restoredFrom: (dataset, cluster) => populatorOf(dataset, cluster, { group: GROUP, kind: 'Restore' }),
  },
};
