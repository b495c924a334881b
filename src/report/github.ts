import type { Finding, Location, Unchecked } from '../../core/finding';
import { withoutUrlCredentials } from '../../core/secrets';
import { listed } from '../../core/text';
import { MIN_GROUPED } from './digest/causes';
import { findingLines, placesOf, targetsOf, type Folded } from './fold';
import { tally, type Printable } from './report';
import { shownOf } from './shown';
import { PLAIN, printable, withoutControls } from './style';

const escapeData = (text: string): string =>
  withoutControls(withoutUrlCredentials(text)).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** An annotation lies on one line, so the text of a shared one names its clusters and its other lines. */
function sharedBy(folded: Folded<Finding | Unchecked>): string[] {
  return folded.members.length > 1 ? [`In ${placesOf(folded)}.`] : [];
}

/** Workflow commands, which GitHub shows on the lines of a pull request. `prefix` leads from the checkout to the files. */
export function toGithub(report: Printable, prefix: string): string {
  const command = (level: string, { file, line }: Location, title: string, message: string): string => {
    const where = [file && `file=${escapeProperty(prefix + file)}`, line && `line=${line}`].filter(Boolean);
    return `::${level} ${[...where, `title=${escapeProperty(title)}`].join(',')}::${escapeData(message)}`;
  };
  const changes = report.notices ? undefined : report.body?.(PLAIN);
  const { findings, causes } = shownOf(report);
  const lines = [
    // GitHub shows only the first ten notices of a step.
    ...(report.suggestions ?? []).map((next) =>
      command('notice', {}, 'next step', `${next.text}\n${next.command}`),
    ),
    ...findings.map((folded) => {
      const { severity, rule } = folded.entry;
      const message = [...findingLines(folded), ...sharedBy(folded)].join('\n');
      return command(
        severity === 'info' ? 'notice' : severity,
        folded.entry,
        `${rule} ${targetsOf(folded)}`,
        message,
      );
    }),
    ...(report.notices ?? []).map((notice) => command('notice', notice, notice.title, notice.message)),
    ...causes.flatMap(({ reason, items }) => {
      const targets = listed(items.map(({ item, names }) => [item.entry.target, ...names].join(' ')));
      if (items.length >= MIN_GROUPED)
        return command('notice', {}, `not checked: ${items.length} items`, `${reason}\n${targets}`);
      return items.map(({ item }) =>
        command(
          'notice',
          item.entry,
          `not checked: ${item.entry.target}`,
          [reason, ...sharedBy(item)].join('\n'),
        ),
      );
    }),
    ...(changes ? [command('notice', {}, 'changes', changes)] : []),
    `${escapeData(printable(report.summary))} ${tally(report)}.`,
  ];
  return `${lines.join('\n')}\n`;
}
