import { groupBy, unique } from '../../core/data';
import type { DatasetRow } from '../commands/inventory/rows';
import type { Inventory } from '../commands/inventory/run';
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
  UNRENDERED,
} from './inventory-words';
import { oneLine, wrapped, type Colors } from './style';

const WIDTH = 110;
const HEAD = ['  DATA', 'SIZE', 'CLASS', 'GUARD', 'REBUILD'];
/** A longer cell does not widen its column. The rest of its row goes on the next line. */
const WIDEST = [34, 9, 20, 5, 10];
const GAP = 2;
const LEGEND = [
  '!        No backup copies this data in full.',
  'GUARD    Whether the data survives a prune and the deletion of its Application.',
  'REBUILD  What a new cluster gets from Git: the data (restored, reattached), none (empty), or it is stuck.',
];

function cellsOf(row: DatasetRow): string[] {
  const mark = row.protection === 'backup' ? ' ' : '!';
  const cells = [
    `${mark} ${nameOf(row)}`,
    sizeOf(row),
    row.class ?? '-',
    row.guarded ? 'yes' : 'no',
    row.rebuild,
  ];
  return cells.map(oneLine);
}

function rowLines(row: DatasetRow, starts: readonly number[], colors: Colors): string[] {
  const alarm = row.protection === 'partial' ? colors.yellow : colors.red;
  const rebuildColor = { restored: colors.green, reattached: colors.green, empty: String, stuck: colors.red };
  const paints = [
    row.protection === 'backup' ? String : alarm,
    String,
    String,
    String,
    rebuildColor[row.rebuild],
  ];
  const lines: string[] = [];
  let [line, length] = ['', 0];
  const put = (text: string, start: number, paint: (text: string) => string): void => {
    if (length > 0 && length + GAP > start) {
      lines.push(line);
      [line, length] = ['', 0];
    }
    line += ' '.repeat(start - length) + paint(text);
    length = start + text.length;
  };
  cellsOf(row).forEach((cell, index) => put(cell, starts[index] ?? 0, paints[index] ?? String));
  const last = starts.at(-1) ?? 0;
  if (row.protection !== 'backup') put(SHORTFALLS[row.protection], last, alarm);
  const putWrapped = (texts: readonly string[], paint: (text: string) => string): void =>
    unique(texts)
      .flatMap((text) => wrapped(oneLine(text), WIDTH - last - 1, ', '))
      .forEach((part) => put(part, last, paint));
  putWrapped(row.backups.map(backupText), String);
  putWrapped(row.snapshots.map(snapshotText), colors.dim);
  const notes = notesOf(row).flatMap((note) => wrapped(oneLine(note), WIDTH - 6));
  return [...lines, line, ...notes.map((note) => `      ${colors.dim(note)}`)];
}

function clusterText(name: string, rows: readonly DatasetRow[], colors: Colors): string {
  const cells = [HEAD, ...rows.map(cellsOf)];
  const widths = WIDEST.map((widest, column) =>
    cells.reduce(
      (most, { [column]: cell = '' }) => (cell.length > widest ? most : Math.max(most, cell.length)),
      0,
    ),
  );
  const starts = widths.reduce((found, width) => [...found, (found.at(-1) ?? 0) + width + GAP], [0]);
  const head = `${HEAD.map((title, column) => title.padEnd((widths[column] ?? 0) + GAP)).join('')}BACKUP`;
  const namespaces = [...groupBy(rows, ({ namespace }) => namespace)].flatMap(([namespace, members]) => [
    colors.cyan(oneLine(namespace ?? '(no namespace)')),
    ...members.flatMap((row) => rowLines(row, starts, colors)),
  ]);
  return [colors.bold(`Cluster ${oneLine(name)}`), colors.bold(head), ...namespaces].join('\n');
}

export function inventoryText({ datasets, otherVolumes, unrendered }: Inventory, colors: Colors): string {
  const section = (title: string, items: readonly string[]): string => {
    const lines = items.flatMap((item) => wrapped(oneLine(item), WIDTH - 2)).map((line) => `  ${line}`);
    return items.length > 0 ? [colors.bold(title), ...lines].join('\n') : '';
  };
  const names = unrendered.map(({ name }) => name).join(', ');
  return [
    ...[...groupBy(datasets, ({ cluster }) => cluster)].map(([name, rows]) =>
      clusterText(name, rows, colors),
    ),
    datasets.length > 0 ? LEGEND.map((line) => colors.dim(`  ${line}`)).join('\n') : '',
    section(ASSUMED, assumptionsOf(datasets)),
    section(OTHER_VOLUMES, otherVolumes.map(otherVolumeText)),
    section(UNRENDERED, names ? [names] : []),
  ]
    .filter(Boolean)
    .join('\n\n');
}
