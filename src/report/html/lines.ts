/* A line diff. A run of lines is one element, which keeps a page of thousands of objects light. */
import { count } from '../../../core/text';
import type { LineDiff, Run } from '../../review/line-diff';
import { markup, type Content, type Markup } from './markup';

const CONTEXT = 3;
const MIN_FOLDED = 4;

const signed = (sign: string, lines: readonly string[]): string =>
  lines.map((line) => `${sign} ${line}\n`).join('');

const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}]+|[^]/gu) ?? [];

/** Marks the words between the start and the end that a line shares with its other side. */
function withChangeMarked(line: string, other: string): Content {
  if (line === other) return markup`${line} <i>the hidden value differs</i>`;
  const [words, others] = [wordsOf(line), wordsOf(other)];
  const shortest = Math.min(words.length, others.length);
  let [start, end] = [0, 0];
  while (start < shortest && words[start] === others[start]) start += 1;
  while (start + end < shortest && words.at(-1 - end) === others.at(-1 - end)) end += 1;
  const part = (from: number, to?: number): string => words.slice(from, to).join('');
  const rest = words.length - end;
  if (start === rest || (part(0, start) + part(rest)).trim() === '') return line;
  return markup`${part(0, start)}<b>${part(start, rest)}</b>${part(rest)}`;
}

function changedRun({ action, lines }: Run, other?: Run): Markup {
  const sign = action === 'added' ? '+' : '-';
  const isPaired = other && other.action !== 'kept' && other.lines.length === lines.length;
  const content = isPaired
    ? lines.map((line, index) => {
        const otherLine = other.lines[index] ?? '';
        return [
          `${sign} `,
          action === 'removed' && line === otherLine ? line : withChangeMarked(line, otherLine),
          '\n',
        ];
      })
    : signed(sign, lines);
  return action === 'added' ? markup`<ins>${content}</ins>` : markup`<del>${content}</del>`;
}

/** The keys above the line at `index`, as in `spec.template.spec`. */
function keysAbove(lines: readonly string[], index: number): string {
  const depthOf = (line = ''): number => line.search(/[^ -]|-\S|$/);
  const keys: string[] = [];
  for (let at = index - 1, depth = depthOf(lines[index]); at >= 0 && depth > 0; at -= 1) {
    const line = lines[at] ?? '';
    if (depthOf(line) >= depth || line.trim() === '') continue;
    depth = depthOf(line);
    keys.unshift(line.slice(depth).split(':', 1).join(''));
  }
  return keys.join('.');
}

/** Long runs of kept lines are folded, and say where in the object the next change is. */
export function diffBlock({ runs, isCompared }: LineDiff): Markup {
  const newSide = runs.flatMap(({ action, lines }) => (action === 'removed' ? [] : lines));
  let position = 0;
  const parts = runs.map((run, index): Content => {
    const { action, lines } = run;
    if (action !== 'removed') position += lines.length;
    if (action !== 'kept')
      return changedRun(run, isCompared ? runs[index + (action === 'added' ? -1 : 1)] : undefined);
    const isLast = index === runs.length - 1;
    const [start, end] = [index === 0 ? 0 : CONTEXT, lines.length - (isLast ? 0 : CONTEXT)];
    const kept = (from: number, to?: number): Content => {
      const text = signed(' ', lines.slice(from, to));
      return text && markup`<div>${text}</div>`;
    };
    if (end - start < MIN_FOLDED || runs.length === 1) return kept(0);
    const next = isLast ? '' : keysAbove(newSide, position - CONTEXT);
    const label = `${count(end - start, 'unchanged line')}${next && ` · ${next}`}`;
    return [
      kept(0, start),
      markup`<details><summary>${label}</summary>${kept(start, end)}</details>`,
      kept(end),
    ];
  });
  return markup`${!isCompared && markup`<p>The two sides differ in too many lines to be compared, so each is shown whole.</p>`}<div class="diff">${parts}</div>`;
}

export const linesThatAre = (wanted: Run['action'], { runs }: LineDiff): number =>
  runs.reduce((sum, { action, lines }) => sum + (action === wanted ? lines.length : 0), 0);
