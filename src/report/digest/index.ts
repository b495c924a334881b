/* A review in the order in which it is read, as plain data that every format shows. No text in it is escaped yet. */
import { hasErrors } from '../../../core/finding';
import { once } from '../../../core/read';
import type { DiffReport } from '../../commands/diff/run';
import { changeDigest, type ClusterChanges } from './changes';
import { dataDigest, type DataDigest } from './data';
import { versionDigest, type VersionRow } from './versions';

export interface Digest {
  readonly verdict: string;
  readonly data: DataDigest;
  readonly versions: readonly VersionRow[];
  /** What the table of versions does not tell. */
  readonly changes: readonly ClusterChanges[];
}

export function verdictOf(report: DiffReport): string {
  if (report.failures?.length) return 'could not review this change';
  if (hasErrors(report.findings)) return 'this change is blocked';
  if (report.skipped?.length) return 'no blocking risk in what was checked';
  const isQuiet = report.changes.length + report.findings.length + report.waived.length === 0;
  return isQuiet ? 'nothing changes' : 'no blocking risk';
}

export const digestOf = once((report: DiffReport): Digest => {
  const { rows, rest } = versionDigest(report);
  return {
    verdict: verdictOf(report),
    data: dataDigest(report),
    versions: rows,
    changes: changeDigest(rest, report.dataChanges),
  };
});
