/* What the terminal shows of a review before its findings. */
import { indent, listed } from '../../core/text';
import type { DiffReport } from '../commands/diff/run';
import { changeLines } from './changes';
import { digestOf } from './digest';
import { dataTable, versionTable, type Table } from './digest-tables';
import type { ClusterChanges } from './digest/changes';
import { tally } from './report';
import { oneLine, type Colors } from './style';

type Paints = Readonly<Record<string, Colors['red']>>;

/** A longer cell does not widen its column. */
const WIDEST = 60;
const MAX_CLUSTERS = 20;

/** The first cell of a row has the colour that `paints` gives for its text. */
function tableText({ head, rows }: Table, colors: Colors, paints: Paints = {}): string[] {
  if (rows.length === 0) return [];
  const grid = [head.map((title) => title.toUpperCase()), ...rows.map((row) => row.map(oneLine))];
  const widths = head.map((_, column) =>
    grid.reduce(
      (most, { [column]: cell = '' }) => (cell.length > WIDEST ? most : Math.max(most, cell.length)),
      0,
    ),
  );
  return grid.map((row, index) => {
    const [first = '', ...rest] = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    const line = [paints[first.trimEnd()]?.(first) ?? first, ...rest].join('  ').trimEnd();
    return `  ${index === 0 ? colors.dim(line) : line}`;
  });
}

function changesText({ clusters, entries }: ClusterChanges, colors: Colors): string {
  const paints: Paints = { '+': colors.green, '-': colors.red, '~': colors.yellow };
  const lines = changeLines(entries).map((line) => paints[line.trimStart().charAt(0)]?.(line) ?? line);
  return `${colors.bold(oneLine(listed(clusters, MAX_CLUSTERS)))}\n${indent(lines.join('\n'))}`;
}

export function diffText(report: DiffReport, colors: Colors): string {
  const { verdict, data, versions, changes } = digestOf(report);
  // The summary says so, and there is nothing to put before it.
  if (verdict === 'nothing changes') return '';
  const { red, yellow, green, bold } = colors;
  const paints = { deleted: red, recreated: red, stranded: red, 'at risk': yellow, new: green, grown: green };
  const [ofData, ofVersions] = [dataTable(data.rows), versionTable(versions)];
  const blocks = [
    [`${bold(`Stowage: ${verdict}.`)} ${tally(report)}.`],
    [
      `${bold(oneLine(`Data${ofData.scope}:`))} ${oneLine(data.summary)}`,
      ...tableText(ofData, colors, paints),
    ],
    versions.length > 0
      ? [bold(oneLine(`Versions${ofVersions.scope}:`)), ...tableText(ofVersions, colors)]
      : [],
    ...changes.map((ofClusters) => [changesText(ofClusters, colors)]),
  ];
  return blocks
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
