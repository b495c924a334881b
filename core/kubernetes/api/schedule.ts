const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DAYS = 'sun mon tue wed thu fri sat'.split(' ');
const FIELDS = [
  { name: 'minute', least: 0, most: 59, words: [] },
  { name: 'hour', least: 0, most: 23, words: [] },
  { name: 'day of the month', least: 1, most: 31, words: [] },
  { name: 'month', least: 1, most: 12, words: MONTHS },
  { name: 'day of the week', least: 0, most: 6, words: DAYS },
] satisfies { name: string; least: number; most: number; words: string[] }[];
const DESCRIPTOR =
  /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every [+-]?(0|([\d.]+([nuµm]?s|[mh]))+))$/;

function isRange(range: string, { least, most, words }: (typeof FIELDS)[number]): boolean {
  const numberOf = (text: string): number => {
    const index = words.findIndex((word) => word === text.toLowerCase());
    if (index !== -1) return index + least;
    return /^\+?\d+$/.test(text) ? Number(text) : NaN;
  };
  const [span = '', step = '1', ...moreSteps] = range.split('/');
  const [from = '', to = from, ...moreEnds] = span.split('-');
  if (moreSteps.length > 0 || !/^\+?\d+$/.test(step) || Number(step) === 0) return false;
  if (from === '*' || from === '?') return true;
  return (
    moreEnds.length === 0 && least <= numberOf(from) && numberOf(from) <= numberOf(to) && numberOf(to) <= most
  );
}

/** How to mend a CronJob's schedule. Undefined if Kubernetes can read it. */
export function scheduleHint(schedule: string): string | undefined {
  if (schedule.startsWith('@'))
    return DESCRIPTOR.test(schedule)
      ? undefined
      : 'Use @hourly, @daily, @weekly, @monthly, @yearly or five fields.';
  const parts = schedule.trim().split(/\s+/);
  if (parts.length !== FIELDS.length)
    return 'Write five fields: minute, hour, day of the month, month and day of the week.';
  const wrong = FIELDS.find((field, index) =>
    parts[index]?.split(',').some((range) => range !== '' && !isRange(range, field)),
  );
  return wrong && `The ${wrong.name} goes from ${wrong.least} to ${wrong.most}, and a step is at least 1.`;
}

/** Go looks a zone up as a file, so its case matters. */
export function isTimeZone(name: string): boolean {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    return timeZone === name || timeZone.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}
