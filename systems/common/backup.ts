import type { Path } from '../../core/data';
import type { Cluster } from '../../core/model/cluster';
import type { Dataset, DatasetClaim } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import type { LastBackupReader } from './backup-records';

/**
 * What a backup saves of the data that it selects. A `copy` is stored elsewhere, and a `snapshot` stays on the same
 * storage. With `nothing`, the data is selected, or nearly so, but its contents are not saved.
 */
export interface Coverage {
  readonly takes: 'copy' | 'snapshot' | 'nothing';
  /** Why it takes less than a copy, as a clause such as `the node agent is not deployed`. */
  readonly because?: string;
  /** What the answer assumes because Git does not show it, as a clause such as `Longhorn has a backup target`. */
  readonly assumes?: string;
  /** An object that it needs and does not name, such as a snapshot class. Where Git has none, one is assumed. */
  readonly reliesOn?: Resource;
  /** Where this data goes, if that is not the backup's `destination`. */
  readonly destination?: string;
  /** What may spoil the copy although it is taken, as a clause. */
  readonly caveat?: string;
}

export interface BackupRetention {
  /** As people read it, such as `30d` or `7 daily, 4 weekly`. */
  readonly text: string;
  /** About how far back the oldest backup reaches. Undefined if that cannot be told. */
  readonly hours?: number;
}

/** An object that a backup names. */
export interface BackupReference {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** Its place in the backup's object. */
  readonly at: Path;
}

/** A claim before a change. Its volume keeps what it got then, such as the jobs that its Longhorn class named. */
export interface EarlierClaim {
  readonly claim: DatasetClaim;
  readonly cluster: Cluster;
}

export type SecretName = Pick<BackupReference, 'name' | 'namespace'>;

/** A recurring backup, as Git declares it. */
export interface Backup {
  /** The object that schedules it. */
  readonly subject: Resource;
  /** As it is written, usually a cron line. */
  readonly schedule?: string;
  /** Undefined if backups are kept for ever, or Git does not show how long. */
  readonly retention?: BackupRetention;
  /** Where the copies go, without credentials. Where a Secret holds the address, this names the Secret. */
  readonly destination?: string;
  /** Why it does not run, or always fails, as a clause such as `it is paused`. */
  readonly stoppedBecause?: string;
  /** Set if it is stopped only because the program that writes the data is stopped too. */
  readonly isDataAtRest?: boolean;
  /** The objects that it needs and that another chart serves, such as those of a plugin. */
  readonly uses?: readonly Resource[];
  /** The Secrets without which it cannot reach its destination. */
  readonly secrets?: readonly SecretName[];
  /** The objects that it refers to and that the model does not have. */
  readonly missing?: readonly BackupReference[];
  /** Undefined if it does not select the data. It is asked for each claim, or once for data without claims. */
  covers(dataset: Dataset, claim?: DatasetClaim, earlier?: EarlierClaim): Coverage | undefined;
}

/** A place that only one writer may use, such as the WAL archive of a database. */
export interface Archive {
  readonly writer: Resource;
  /** Equal for two writers of one archive. It is shown, so it has no credentials. */
  readonly address: string;
  /** What happens with two writers, and how to part them, in whole sentences. */
  readonly effect: string;
  readonly safeWay: string;
}

/** Why a database would not start in a rebuilt cluster. A reason that is not certain is only mentioned. */
export interface StartFailure {
  readonly because: string;
  readonly isCertain: boolean;
}

/** Volumes of a class that a change leaves without a backup, although the class's new volumes get one. */
export interface UnprotectedVolumes {
  readonly subject: Resource;
  readonly message: string;
  readonly hint: string;
}

export interface BackupTool {
  /** Its name in `inventory`. */
  readonly name: string;
  /** Matches the text of a file that may declare one of its backups. It serves where the file cannot be rendered. */
  readonly mentionedBy: RegExp;
  /** Whether a change to the object can change what the tool takes. Claims, classes and workloads always can. */
  isPart(resource: Resource): boolean;
  backups(cluster: Cluster, datasets: readonly Dataset[]): Backup[];
  olderVolumes?(before: Cluster, after: Cluster): UnprotectedVolumes[];
  archives?(cluster: Cluster): Archive[];
  /** The object from which a new cluster fills this data, if Git declares that. */
  restoredFrom?(dataset: Dataset, cluster: Cluster): Resource | undefined;
  startFailureAfterRebuild?(dataset: Dataset, cluster: Cluster): StartFailure | undefined;
  /** Reads from a live cluster when a backup last copied the data. */
  readonly lastBackup?: LastBackupReader;
}
