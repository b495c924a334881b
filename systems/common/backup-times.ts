/* When a backup runs, and how far back its copies reach. */
import { getOwn } from '../../core/data';
import { sumDuration } from '../../core/duration';
import { runsPerDay, scheduleHint } from '../../core/kubernetes/api/schedule';
import { count } from '../../core/text';
import type { BackupRetention } from './backup';

const PERIOD_HOURS = { hourly: 1, daily: 24, weekly: 7 * 24, monthly: 31 * 24, yearly: 366 * 24 };
const DESCRIPTOR_HOURS = { ...PERIOD_HOURS, midnight: PERIOD_HOURS.daily, annually: PERIOD_HOURS.yearly };
const UNIT_HOURS = { ns: 0, us: 0, µs: 0, ms: 0, s: 1 / 3600, m: 1 / 60, h: 1 };

/** How many backups are kept: the last ones, and the newest of each hour, day and so on. */
export type KeepCounts = Readonly<Partial<Record<'last' | keyof typeof PERIOD_HOURS, unknown>>>;

/** The hours in one of Go's durations, such as `1h30m`. Undefined if it is invalid, as with a unit for days. */
export const durationHours = (text: string): number | undefined => sumDuration(text, UNIT_HOURS);

const withoutTimeZone = (schedule: string): string => schedule.trim().replace(/^(CRON_)?TZ=\S+\s+/, '');

/** The average time between two runs. Undefined if the schedule cannot be read. */
function hoursBetweenRuns(schedule: string | undefined): number | undefined {
  const line = withoutTimeZone(schedule ?? '');
  if (line.startsWith('@every ')) return durationHours(line.slice('@every '.length));
  if (line.startsWith('@')) return getOwn(DESCRIPTOR_HOURS, line.slice(1));
  const runs = runsPerDay(line);
  return runs ? 24 / runs : undefined;
}

/** Whether a tool that reads cron lines as Kubernetes does rejects this one. A plugin may still fill in a placeholder. */
export function isBadSchedule(schedule: string): boolean {
  return !/[$<{]/.test(schedule) && scheduleHint(withoutTimeZone(schedule)) !== undefined;
}

/** Each count keeps backups by itself, so the one that reaches furthest decides. Undefined if none is set. */
export function retentionOfCounts(counts: KeepCounts, schedule?: string): BackupRetention | undefined {
  const interval = hoursBetweenRuns(schedule);
  const kept = Object.entries(counts)
    .map(([period, number]) => ({ period, number: Number(number) }))
    .filter(({ number }) => number > 0);
  if (kept.length === 0) return undefined;
  const texts = kept.map(({ period, number }) =>
    period === 'last' ? count(number, 'run') : `${number} ${period}`,
  );
  // A period in which nothing ran does not count, so 24 hourly backups of a daily schedule reach back 24 days.
  const reaches = kept.map(
    ({ period, number }) => number * Math.max(getOwn(PERIOD_HOURS, period) ?? 0, interval ?? 0),
  );
  const hours = Math.max(...reaches);
  return { text: texts.join(', '), hours: hours > 0 ? Math.round(hours * 100) / 100 : undefined };
}
