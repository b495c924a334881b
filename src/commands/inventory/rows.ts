/* The inventory as plain data. Every format is made from these rows alone. */
import { IN_CLUSTER } from '../../../core/argocd/names';
import type { Location } from '../../../core/finding';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { requestedSize } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { Dataset } from '../../../core/model/dataset';
import type { Resource } from '../../../core/model/resource';
import type { LastBackup } from '../../../systems/common/backup-records';
import { copiedClaims, protectionsOf, type Protection } from '../../rules/data/protections';
import type { LastBackups } from './last-backups';
import { rebuildOf, type Rebuild } from './rebuild';

/** An object in Git. */
export interface ObjectRow extends Location {
  readonly cluster: string;
  readonly namespace: string | null;
  readonly kind: string;
  readonly name: string;
  readonly application?: string;
}

export interface BackupRow extends Location {
  readonly tool: string;
  readonly schedule: string | null;
  readonly retention: string | null;
  /** The object that declares it, such as `Schedule/daily`. */
  readonly target: string;
  readonly destination?: string;
  readonly assumes?: string;
  /** Why it takes less than a copy. */
  readonly reason?: string;
  /** The claims that this is about, if it is not about all. */
  readonly claims?: readonly string[];
  readonly lastBackup?: LastBackup;
}

export interface DatasetRow extends ObjectRow {
  readonly form: Dataset['form'];
  readonly template?: string;
  readonly size: string | null;
  readonly class: string | null;
  /** For a claim template: how many claims it stands for. */
  readonly replicas?: number;
  /** What its claims ask for together. The replicas of an operator are not counted. */
  readonly bytes: number;
  readonly guarded: boolean;
  readonly reclaimPolicy?: string;
  readonly protection: 'backup' | 'partial' | 'snapshot' | 'none';
  /** The backups that copy the data off the storage. */
  readonly backups: readonly BackupRow[];
  readonly snapshots: readonly BackupRow[];
  /** The backups that select the data, but copy nothing of it. */
  readonly ineffective: readonly BackupRow[];
  /** With a `partial` protection: the claims that no backup copies. */
  readonly uncovered: readonly string[];
  readonly rebuild: Rebuild['outcome'];
  readonly rebuildReason: string;
}

export const clusterNameOf = ({ facts }: Cluster): string => facts.name || IN_CLUSTER.name;

export function objectRow(resource: Resource, cluster: Cluster): ObjectRow {
  const { namespace = null, kind, name, owner } = resource;
  const { file, line } = resource.locate([]);
  return { cluster: clusterNameOf(cluster), namespace, kind, name, application: owner?.name, file, line };
}

export function datasetRow(dataset: Dataset, cluster: Cluster, lastBackups?: LastBackups): DatasetRow {
  const { form, template, claims } = dataset;
  const names = claims.map(({ object }) => object.metadata.name);
  const backupRow = (protection: Protection): BackupRow => {
    const { tool, schedule = null, retention, subject } = protection.backup;
    const { destination = protection.backup.destination } = protection;
    const { file, line } = subject.locate([]);
    const isOfSome = protection.claims.length < claims.length;
    return {
      tool: tool.name,
      schedule,
      retention: retention?.text ?? null,
      target: subject.target,
      destination,
      assumes: protection.assumes,
      reason: protection.because,
      claims: isOfSome ? protection.claims.flatMap((index) => names[index] ?? []) : undefined,
      lastBackup: lastBackups?.get(protection),
      file,
      line,
    };
  };
  const taking = (what: Protection['takes']): BackupRow[] =>
    protectionsOf(dataset, cluster)
      .filter(({ takes }) => takes === what)
      .map(backupRow);
  const [backups, snapshots] = [taking('copy'), taking('snapshot')];
  const copied = copiedClaims(dataset, cluster);
  const uncovered = backups.length > 0 ? names.filter((_, index) => !copied.has(index)) : [];
  const withBackup = uncovered.length > 0 ? 'partial' : 'backup';
  const withoutBackup = snapshots.length > 0 ? 'snapshot' : 'none';
  const { outcome, reason } = rebuildOf(dataset, cluster);
  return {
    ...objectRow(dataset.subject, cluster),
    form,
    template,
    size: dataset.size ?? null,
    class: dataset.className ?? null,
    replicas: form === 'template' ? claims.length : undefined,
    bytes: claims.reduce((sum, { object }) => sum + (bytesOf(requestedSize(object)) || 0), 0),
    guarded: dataset.isGuarded,
    reclaimPolicy: dataset.reclaimPolicy,
    protection: backups.length > 0 ? withBackup : withoutBackup,
    backups,
    snapshots,
    ineffective: taking('nothing'),
    uncovered,
    rebuild: outcome,
    rebuildReason: reason,
  };
}
