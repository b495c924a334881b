import { getOwn } from './data';

export const DURATION = {
  pattern: '^(\\d+|(\\d+(\\.\\d+)?(ms|s|m|h))+)$',
  expects: 'a duration such as 20s, 5m or 1h30m',
};

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const MAX_LENGTH = 40;

/** Adds up a duration such as `1h30m`, given the size of each unit. Undefined if it is invalid or has another unit. */
export function sumDuration(text: string, units: Readonly<Record<string, number>>): number | undefined {
  if (text.length > MAX_LENGTH || !/^([\d.]+[a-zµ]+)+$/.test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(/([\d.]+)([a-zµ]+)/gy))
    total += Number(amount) * (getOwn(units, unit) ?? NaN);
  return Number.isNaN(total) ? undefined : total;
}

/** Node fires a timer at once if it is much longer than this. */
const LONGEST_MS = 2 ** 30;

/** Parses a duration into milliseconds. Undefined if it is invalid. A bare number is in seconds, as in Argo CD. */
export function parseDuration(text: string): number | undefined {
  if (!new RegExp(DURATION.pattern).test(text)) return undefined;
  const total = /^\d+$/.test(text) ? Number(text) * UNIT_MS.s : sumDuration(text, UNIT_MS);
  return total === undefined ? undefined : Math.min(Math.ceil(total), LONGEST_MS);
}

export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 1000) return `${ms}ms`;
  const [minutes, seconds] = [Math.floor(ms / 60_000), Math.floor(ms / 1000) % 60];
  return minutes === 0 ? `${seconds}s` : `${minutes}m${seconds === 0 ? '' : `${seconds}s`}`;
}
