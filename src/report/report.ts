import type { Finding, Location, Severity } from '../../core/finding';
import { withoutUrlCredentials } from '../../core/secrets';
import { count } from '../../core/text';
import type { Report } from '../commands/report';
import { describeFailure } from './failure';
import { inReadingOrder } from './fold';
import { shownOf } from './shown';
import type { Colors } from './style';

/** A command for the user to run, and the sentence that introduces it. */
export interface Suggestion {
  readonly text: string;
  readonly command: string;
}

/** A remark on a line of the input that is no finding. */
export interface Notice extends Location {
  readonly title: string;
  readonly message: string;
}

/** A report, with its command's choices of how to show it. */
export interface Printable extends Report {
  /** The folder that the file names in the report are relative to. */
  readonly root?: string;
  readonly markdown?: () => string;
  readonly html?: () => Promise<string>;
  /** Text that comes before the findings. */
  readonly body?: (colors: Colors) => string;
  /** The annotations that stand for the body on GitHub. */
  readonly notices?: readonly Notice[];
  readonly suggestions?: readonly Suggestion[];
  /** Lists the waived findings in the text, which otherwise only counts them. */
  readonly listsWaived?: boolean;
  /** Leaves the count of findings out of the text, for a command that does not list them all. */
  readonly hidesTally?: boolean;
}

/** Counts what the report lists, as in `2 errors, 1 warning, 3 waived`. What is shown as one counts once. */
export function tally(report: Omit<Report, 'summary'>): string {
  const { findings, waived, skipped } = shownOf(report);
  const { failures = [] } = report;
  const numberOf = (level: Severity): number =>
    findings.filter(({ entry }) => entry.severity === level).length;
  const parts = [count(numberOf('error'), 'error'), count(numberOf('warning'), 'warning')];
  if (numberOf('info') > 0) parts.push(`${numberOf('info')} info`);
  if (waived.length > 0) parts.push(`${waived.length} waived`);
  if (skipped.length > 0) parts.push(`${skipped.length} not checked`);
  if (failures.length > 0) parts.push(count(failures.length, 'failure'));
  return parts.join(', ');
}

export function toJson({ findings, waived, skipped, failures = [], data }: Report): string {
  const error = failures[0] && describeFailure(failures[0]);
  const shown = (list: readonly Finding[]): object[] =>
    inReadingOrder(list).map(({ addition, ...rest }) => rest);
  return jsonText({
    findings: shown(findings),
    waived: shown(waived),
    skipped,
    error,
    ...data,
  });
}

/** Credentials in URLs are hidden. `##[` is escaped, so that a CI runner does not treat it as a command. */
export function jsonText(data: unknown): string {
  const text = JSON.stringify(
    data,
    (_, value: unknown) =>
      typeof value === 'bigint' || typeof value === 'string' ? withoutUrlCredentials(String(value)) : value,
    2,
  );
  return `${text.replace(/(##(?:vso)?)\[/gi, '$1\\u005b')}\n`;
}
