import { groupBy } from '../../core/data';
import { fieldLine } from '../../core/differences';
import { indent } from '../../core/text';
import type { Change, ObjectChange } from '../review/changes';
import { oneLine, printable, type Colors } from './style';

const SIGNS = { added: '+', removed: '-', changed: '~' } as const;
const MAX_FIELDS = 40;
const MANUAL_SYNC =
  '    This Application has no automated sync, and is judged as if someone synced it with pruning.';

function objectLines({ action, target, fate, restarts, fields }: ObjectChange): string[] {
  const more =
    fields.length > MAX_FIELDS ? [`… and ${fields.length - MAX_FIELDS} more, which --format json lists`] : [];
  const lines = [...fields.slice(0, MAX_FIELDS).map(fieldLine), ...more];
  // The sign already says that an object is created or updated.
  const notes = [
    ...((fate === 'created' && action === 'added') || fate === 'updated' ? [] : [fate]),
    ...(restarts ? ['restarts'] : []),
  ];
  return [
    `${SIGNS[action]} ${target}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`,
    ...lines.map((line) => `    ${line}`),
  ];
}

/** One change as plain lines: the object in `dist/`, then what its chart renders. */
export function changeLines(change: Change): string[] {
  const lines = [
    ...objectLines(change),
    ...(change.manualSync ? [MANUAL_SYNC] : []),
    ...change.rendered.flatMap(objectLines).map((line) => `  ${line}`),
  ];
  return lines.map(oneLine);
}

export function byClusters(changes: readonly Change[]): [clusters: string, changes: Change[]][] {
  return [...groupBy(changes, ({ clusters }) => clusters.join(', '))];
}

export function changesText(changes: readonly Change[], colors: Colors): string {
  const paints: Readonly<Record<string, Colors['red']>> = {
    '+': colors.green,
    '-': colors.red,
    '~': colors.yellow,
  };
  const paint = (line: string): string => paints[line.trimStart().charAt(0)]?.(line) ?? line;
  return byClusters(changes)
    .map(
      ([clusters, group]) =>
        `${colors.bold(printable(clusters))}\n${indent(group.flatMap(changeLines).map(paint).join('\n'))}`,
    )
    .join('\n\n');
}
