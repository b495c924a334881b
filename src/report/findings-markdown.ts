import { hasErrors } from '../../core/finding';
import { plain } from './markdown';
import { tally, type Printable } from './report';

const section = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`### ${title}`, items.map((item) => `- ${plain(item)}`).join('\n')] : [];

/** A page for a job summary, of a run that compares nothing. */
export function findingsMarkdown(command: string, report: Printable): string {
  const { findings, waived, failures = [], skipped = [] } = report;
  const outcome = failures.length > 0 ? 'could not finish' : hasErrors(findings) ? 'failed' : 'passed';
  const blocks = [
    `## Stowage: ${command} ${outcome}`,
    `${plain(report.summary)} ${tally(report)}.`,
    ...section(
      'Findings',
      findings.map(
        ({ severity, rule, target, message, hint }) => `${severity} ${rule} ${target}: ${message} ${hint}`,
      ),
    ),
    ...section('Not checked', [
      ...failures.map(({ message, hint }) => `${message} ${hint}`),
      ...skipped.map(({ target, reason }) => (target ? `${target}: ${reason}` : reason)),
    ]),
    ...section(
      'Accepted',
      waived.map(({ rule, target, reason }) => `${rule} ${target}: ${reason}`),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
