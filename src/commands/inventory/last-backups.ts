import { compareText } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Dataset } from '../../../core/model/dataset';
import type { LastBackup, ListRecords } from '../../../systems/common/backup-records';
import { UnreadableRecords } from '../../load/live/backup-records';
import { datasetsOf } from '../../rules/data/datasets';
import { protectionsOf, type Protection } from '../../rules/data/protections';

export type LastBackups = ReadonlyMap<Protection, LastBackup>;

const WORST_FIRST: readonly LastBackup['state'][] = ['none', 'unknown', 'succeeded'];

/** With several claims, the worst result counts. */
async function lastBackupOf(
  { backup: { tool, subject: schedule }, claims }: Protection,
  dataset: Dataset,
  cluster: Cluster,
  list: ListRecords,
): Promise<LastBackup> {
  const answers: LastBackup[] = [];
  try {
    for (const index of claims) {
      const answer = await tool.lastBackup?.(
        { schedule, dataset, claim: dataset.claims[index], cluster },
        list,
      );
      if (answer) answers.push(answer);
    }
  } catch (error) {
    if (!(error instanceof UnreadableRecords)) throw error;
    return { state: 'unknown', note: error.message };
  }
  const [worst] = answers.sort(
    (a, b) =>
      WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state) || compareText(a.time ?? '', b.time ?? ''),
  );
  return worst ?? { state: 'unknown', note: `${tool.name} keeps no record that Stowage reads` };
}

/** Asks a live cluster about each backup that copies data. */
export async function readLastBackups(cluster: Cluster, list: ListRecords): Promise<LastBackups> {
  const found = new Map<Protection, LastBackup>();
  for (const dataset of datasetsOf(cluster))
    for (const protection of protectionsOf(dataset, cluster))
      if (protection.takes === 'copy')
        found.set(protection, await lastBackupOf(protection, dataset, cluster, list));
  return found;
}
