import Table from 'cli-table3';
import { printable, type Colors } from './style';

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const GOOD = /^(Synced|Healthy|Synced, Healthy|in step)$/;
const BAD = /^(OutOfSync|Degraded|Missing|missing|drifted|failed|timed out|conflict)$/;

/** Prints columns without borders, as kubectl does. Without rows, the text is empty. */
export function table(head: readonly string[], rows: readonly (readonly string[])[], colors: Colors): string {
  if (rows.length === 0) return '';
  const paint = (cell: string): string => {
    if (GOOD.test(cell)) return colors.green(cell);
    return BAD.test(cell) ? colors.red(cell) : printable(cell);
  };
  const grid = new Table({
    head: head.map((title) => colors.bold(title)),
    chars: { ...Object.fromEntries(BORDERS.split(' ').map((name) => [name, ''])), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  grid.push(...rows.map((row) => row.map(paint)));
  return grid.toString().replace(/(?<! ) +$/gm, '');
}
