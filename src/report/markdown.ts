/* A review as the comment on a pull request. */
import { count, listed } from '../../core/text';
import type { DiffReport } from '../commands/diff/run';
import { changeLines } from './changes';
import { digestOf } from './digest';
import { dataTable, versionTable, type Table } from './digest-tables';
import type { ClusterChanges } from './digest/changes';
import { findingSections, header, LIMIT, MAX_CLUSTERS } from './findings-markdown';
import { fit, leftOut, sizeOf, type Section } from './markdown-fit';
import { details, fenced, markdownTable, plain, tableLine } from './markdown-text';
import type { Printable } from './report';
import { oneLine } from './style';

/** The workflow finds its earlier comment by this marker. */
const MARKER = '<!-- stowage-diff -->';
/** The further rows of a table open on a click. */
const OPEN_ROWS = 25;
const MAX_SUGGESTIONS_SIZE = 8000;
const MAX_LINE = 1000;
/** Room for the heading of the changes, and for the line that says how many are left out. */
const CHANGES_FRAME = 200;
const LOSSES = ['deleted', 'recreated', 'stranded'];

function tableSection(title: string, { head, rows, scope }: Table, lead?: string): Section {
  const cellOf = (cell: string, column: number): string =>
    head[column] === 'outcome' && LOSSES.includes(cell) ? `**${cell}**` : plain(cell);
  const layout = (lines: readonly string[]): string[] => {
    const rest = lines.slice(OPEN_ROWS);
    const more = rest.length > 0 ? [details(count(rest.length, 'more row'), markdownTable(head, rest))] : [];
    return [markdownTable(head, lines.slice(0, OPEN_ROWS)), ...more];
  };
  const items = rows.map((row) => ({ full: tableLine(row.map(cellOf)) }));
  return { title: plain(title + scope), lead, items, noun: 'row', layout };
}

/** A forge colours a line by its first character. */
const asDiff = (line: string): string =>
  (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}…` : line).replace(/^( *)([+-]) /, '$2$1 ');

function summaryOf({ clusters, entries }: ClusterChanges): string {
  const members = entries.flatMap((entry) => [entry, ...entry.groups]).flatMap((group) => group.members);
  return `${listed(clusters, MAX_CLUSTERS)}: ${count(new Set(members).size, 'object')}`;
}

/** One block for each set of clusters, with as many of its lines as there is room for. */
function changeBlocks(changes: readonly ClusterChanges[], title: string, limit: number): string[] {
  let [room, omitted] = [limit, 0];
  const blocks = changes.flatMap((ofClusters) => {
    const lines = changeLines(ofClusters.entries).map(asDiff);
    const blockOf = (shown: readonly string[]): string =>
      details(summaryOf(ofClusters), fenced('diff', shown.join('\n')));
    // All that the block has beside its lines, whose backticks decide the length of its fences.
    let left = room - (sizeOf(blockOf(lines)) - sizeOf(lines.join('\n')));
    const shown = lines.filter((line) => (left -= sizeOf(line)) >= 0);
    omitted += lines.length - shown.length;
    if (shown.length === 0) return [];
    const block = blockOf(shown);
    room -= sizeOf(block);
    return block;
  });
  return changes.length > 0
    ? [`### ${title}`, ...blocks, ...(omitted > 0 ? [leftOut(omitted, 'line')] : [])]
    : [];
}

function suggestionBlocks({ suggestions = [] }: Printable): string[] {
  let room = MAX_SUGGESTIONS_SIZE;
  return suggestions
    .map(({ text, command }) => `${plain(text)}\n\n${fenced('sh', oneLine(command))}`)
    .filter((block) => (room -= sizeOf(block)) >= 0);
}

/** The verdict, the data, the errors, the versions, and then the rest. When it is too long, what matters least is left out. */
export function toMarkdown(report: DiffReport & Printable): string {
  const digest = digestOf(report);
  const { failures, errors, warnings, notes, notChecked, accepted } = findingSections(report);
  const dataSummary = digest.verdict === 'nothing changes' ? undefined : plain(digest.data.summary);
  const data = tableSection('Data', dataTable(digest.data.rows), dataSummary);
  const versions = tableSection('Versions', versionTable(digest.versions));
  const [top, suggestions] = [header(digest.verdict, report), suggestionBlocks(report)];
  const { blocks, room } = fit(
    [failures, errors, data, warnings, notChecked, accepted, versions, notes],
    LIMIT - CHANGES_FRAME - sizeOf([...top, ...suggestions, MARKER].join('\n\n')),
  );
  const shown = (...sections: Section[]): string[] =>
    sections.flatMap((section) => blocks.get(section) ?? []);
  const all = [
    ...top,
    ...shown(failures, data, errors),
    ...suggestions,
    ...shown(versions, warnings, notes, notChecked, accepted),
    ...changeBlocks(digest.changes, digest.versions.length > 0 ? 'Other changes' : 'Changes', room),
    MARKER,
  ];
  return `${all.join('\n\n')}\n`;
}
