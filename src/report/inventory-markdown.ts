import { groupBy } from '../../core/data';
import type { DatasetRow } from '../commands/inventory/rows';
import type { InventoryReport } from '../commands/inventory/run';
import {
  ASSUMED,
  assumptionsOf,
  backupText,
  nameOf,
  notesOf,
  OTHER_VOLUMES,
  otherVolumeText,
  SHORTFALLS,
  sizeOf,
  snapshotText,
} from './inventory-words';
import { findingSections } from './findings-markdown';
import { fit, type Section } from './markdown-fit';
import { markdownTable, plain, tableLine } from './markdown-text';

const HEAD = ['namespace', 'data', 'size', 'class', 'guarded', 'rebuild', 'backup', 'notes'];

function rowLine(row: DatasetRow): string {
  const shortfall = row.protection === 'backup' ? [] : [`**${SHORTFALLS[row.protection]}**`];
  const backups = [...row.backups.map(backupText), ...row.snapshots.map(snapshotText)];
  return tableLine([
    ...[row.namespace ?? '-', nameOf(row), sizeOf(row), row.class ?? '-'].map(plain),
    row.guarded ? 'yes' : 'no',
    row.rebuild === 'stuck' ? '**stuck**' : row.rebuild,
    [...shortfall, ...backups.map(plain)].join('<br>'),
    notesOf(row).map(plain).join('<br>'),
  ]);
}

function section(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`### ${title}`, items.map((item) => `- ${plain(item)}`).join('\n')] : [];
}

/** A page for a job summary or a wiki. It leaves no row out, so it may be too long for a comment. */
export function inventoryMarkdown(report: InventoryReport): string {
  const { data, summary } = report;
  const { failures, errors, warnings, notes, notChecked } = findingSections(report);
  const whole = (...sections: Section[]): string[] =>
    [...fit(sections, Number.MAX_SAFE_INTEGER).blocks.values()].flat();
  const clusters = [...groupBy(data.datasets, ({ cluster }) => cluster)].flatMap(([name, rows]) => [
    `### Cluster ${plain(name)}`,
    markdownTable(HEAD, rows.map(rowLine)),
  ]);
  const blocks = [
    '## Stowage: inventory',
    plain(summary),
    ...whole(failures, errors, warnings, notes),
    ...clusters,
    ...section(ASSUMED, assumptionsOf(data.datasets)),
    ...section(OTHER_VOLUMES, data.otherVolumes.map(otherVolumeText)),
    ...whole(notChecked),
  ];
  return `${blocks.join('\n\n')}\n`;
}
