export const DURATION = {
  pattern: '^(\\d+|(\\d+(\\.\\d+)?(ms|s|m|h))+)$',
  expects: 'a duration such as 20s, 5m or 1h30m',
};

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Node fires a timer at once if it is much longer than this. */
const LONGEST_MS = 2 ** 30;

/** Parses a duration into milliseconds. Undefined if it is invalid. A bare number is in seconds, as in Argo CD. */
export function parseDuration(text: string): number | undefined {
  if (!new RegExp(DURATION.pattern).test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(/([\d.]+)([a-z]*)/g))
    total += Number(amount) * (UNIT_MS[unit] ?? 1000);
  return Math.min(Math.ceil(total), LONGEST_MS);
}

export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 1000) return `${ms}ms`;
  const [minutes, seconds] = [Math.floor(ms / 60_000), Math.floor(ms / 1000) % 60];
  return minutes === 0 ? `${seconds}s` : `${minutes}m${seconds === 0 ? '' : `${seconds}s`}`;
}
