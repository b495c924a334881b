import { unique } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Dataset } from '../../../core/model/dataset';
import { once } from '../../../core/read';
import { BACKUP_TOOLS } from '../../../systems';
import type { Backup, BackupTool, Coverage, EarlierClaim } from '../../../systems/common/backup';
import { datasetsOf } from './datasets';

export type DeclaredBackup = Backup & { readonly tool: BackupTool };

/** What one backup takes of one dataset. A backup that is stopped takes nothing. */
export interface Protection extends Coverage {
  readonly backup: DeclaredBackup;
  /** The indexes of the dataset's claims that this holds for. Data without claims has the one index 0. */
  readonly claims: readonly number[];
}

/** The backups that Git declares in a cluster. */
export const backupsOf = once((cluster: Cluster): DeclaredBackup[] =>
  BACKUP_TOOLS.flatMap((tool) =>
    tool.backups(cluster, datasetsOf(cluster)).map((backup) => ({ ...backup, tool })),
  ),
);

function protectionsBy(
  backup: DeclaredBackup,
  dataset: Dataset,
  earlier?: ReadonlyMap<number, EarlierClaim>,
): Protection[] {
  const claims = dataset.claims.length > 0 ? dataset.claims : [undefined];
  const coverages = claims.map((claim, index): Coverage | undefined => {
    const coverage = backup.covers(dataset, claim, earlier?.get(index));
    return coverage && backup.stoppedBecause !== undefined
      ? { takes: 'nothing', because: backup.stoppedBecause }
      : coverage;
  });
  const selected = coverages.filter((coverage) => coverage !== undefined);
  return unique(selected, ({ takes }) => takes).map((coverage) => ({
    ...coverage,
    backup,
    claims: [...coverages.keys()].filter((index) => coverages[index]?.takes === coverage.takes),
  }));
}

const protectionsIn = once((cluster: Cluster) =>
  once((dataset: Dataset) => backupsOf(cluster).flatMap((backup) => protectionsBy(backup, dataset))),
);

/** Every backup that selects the data, whatever it takes. */
export const protectionsOf = (dataset: Dataset, cluster: Cluster): Protection[] =>
  protectionsIn(cluster)(dataset);

/**
 * Like `protectionsOf`, for volumes that were provisioned before a change. `earlier` has their claims as they were
 * then, by index.
 */
export function protectionsOfExisting(
  dataset: Dataset,
  cluster: Cluster,
  earlier: ReadonlyMap<number, EarlierClaim>,
): Protection[] {
  return backupsOf(cluster).flatMap((backup) => protectionsBy(backup, dataset, earlier));
}

/** The indexes of the claims that some backup copies off the storage. */
export function copiedClaims(dataset: Dataset, cluster: Cluster): Set<number> {
  const copies = protectionsOf(dataset, cluster).filter(({ takes }) => takes === 'copy');
  return new Set(copies.flatMap(({ claims }) => claims));
}
