import type { Location } from '../../core/finding';
import { withoutUrlCredentials } from '../../core/secrets';
import { inReadingOrder, tally, type Printable } from './report';
import { PLAIN, printable, withoutControls } from './style';

const escapeData = (text: string): string =>
  withoutControls(withoutUrlCredentials(text)).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** Workflow commands, which GitHub shows on the lines of a pull request. `prefix` leads from the checkout to the files. */
export function toGithub(report: Printable, prefix: string): string {
  const command = (level: string, { file, line }: Location, title: string, message: string): string => {
    const where = [file && `file=${escapeProperty(prefix + file)}`, line && `line=${line}`].filter(Boolean);
    return `::${level} ${[...where, `title=${escapeProperty(title)}`].join(',')}::${escapeData(message)}`;
  };
  const changes = report.body?.(PLAIN);
  const lines = [
    // GitHub shows only the first ten notices of a step.
    ...(report.suggestions ?? []).map((next) =>
      command('notice', {}, 'next step', `${next.text}\n${next.command}`),
    ),
    ...inReadingOrder(report.findings).map((finding) =>
      command(
        finding.severity === 'info' ? 'notice' : finding.severity,
        finding,
        `${finding.rule} ${finding.target}`,
        `${finding.message}\n${finding.hint}`,
      ),
    ),
    ...(report.skipped ?? []).map((skipped) =>
      command('notice', skipped, `not checked: ${skipped.target}`, skipped.reason),
    ),
    ...(changes ? [command('notice', {}, 'changes', changes)] : []),
    `${escapeData(printable(report.summary))} ${tally(report)}.`,
  ];
  return `${lines.join('\n')}\n`;
}
