import { mapTexts } from '../../../core/data';
import { digestOf } from './chart-files';
import type { LoadedChart } from './chart-store';

/*
 * Two renders in a row can agree by luck: within one second, or on one random letter. So a chart is rendered in two
 * made-up worlds instead, in which each function that reads the clock or chance gives a fixed answer of its own.
 */

export type Variant = 0 | 1;

/** Go's raw strings, as a template may itself stand inside a quoted YAML string. */
const repeated = (character: string): string => `printf \`%.[2]*[1]s\` (repeat 4096 \`${character}\`)`;
const letters = [repeated('a'), repeated('z')] as const;

/** What stands in for each function, in either world. The two moments differ in every field. */
const STAND_INS: Readonly<Record<string, readonly [string, string]>> = {
  now: [
    '(toDate `2006-01-02T15:04:05` `2101-02-03T04:05:06.1`)',
    '(toDate `2006-01-02T15:04:05` `2212-11-25T17:38:49.987654321`)',
  ],
  ago: ['printf `1h2m3s%.0v`', 'printf `94h5m6s%.0v`'],
  randAlpha: letters,
  randAlphaNum: letters,
  randAscii: letters,
  randNumeric: [repeated('1'), repeated('8')],
  shuffle: ['printf `a%sa`', 'printf `z%sz`'],
  uuidv4: [
    '(print `11111111-1111-4111-8111-111111111111`)',
    '(print `eeeeeeee-eeee-4eee-beee-eeeeeeeeeeee`)',
  ],
};

const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/.source;
const ARGUMENT = /(?:[$.\w-]+|\([^()]*\))/.source;
const CALL = new RegExp(`${STRING}|(?<![\\w.$])(?:randInt\\s+(${ARGUMENT})\\s+(${ARGUMENT})|[a-z]\\w*)`, 'g');

function inAction(action: string, world: Variant): string {
  return action.replace(CALL, (call, low?: string, high?: string) => {
    if (low !== undefined) return world === 0 ? `int ${low}` : `int (sub ${high} 1)`;
    return Object.hasOwn(STAND_INS, call) ? (STAND_INS[call]?.[world] ?? call) : call;
  });
}

function inTemplate(text: string, world: Variant): string {
  const parts = text.split('{{').map((part, index) => {
    const end = index === 0 ? -1 : part.indexOf('}}');
    return end === -1 ? part : inAction(part.slice(0, end), world) + part.slice(end);
  });
  return parts.join('{{');
}

/** A chart may run any text of its values through `tpl`. */
export function valuesIn<T>(values: T, world: Variant): T {
  return mapTexts(values, (text) => inTemplate(text, world));
}

export function chartIn(chart: LoadedChart, world: Variant): LoadedChart {
  const files = new Map(
    [...chart.files].map(([path, content]) => [
      path,
      // latin1 gives every byte back as it was.
      content.includes('{{') ? Buffer.from(inTemplate(content.toString('latin1'), world), 'latin1') : content,
    ]),
  );
  return { ...chart, files, digest: digestOf(files) };
}
