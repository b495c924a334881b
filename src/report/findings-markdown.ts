/* The sections that the Markdown of every command has, and the page of a command that has no others. */
import { hasErrors, type Severity, type Unchecked } from '../../core/finding';
import { listed } from '../../core/text';
import type { Report } from '../commands/report';
import type { Cause } from './digest/causes';
import { describeFailure } from './failure';
import { clusterNames, findingLines, targetsOf, type Folded } from './fold';
import { fit, sizeOf, type Item, type Section } from './markdown-fit';
import { plain, prose } from './markdown-text';
import { tally, type Printable } from './report';
import { shownOf } from './shown';

/** GitHub's limit for a comment, less the room for a link that a job adds. In bytes, which are never fewer than characters. */
export const LIMIT = 65_536 - 1000;
export const MAX_CLUSTERS = 20;
const MAX_NAMED = 8;
const MAX_MESSAGES = 20;

function inClusters({ members }: Folded<Unchecked> | Folded): string {
  const names = clusterNames(members, MAX_CLUSTERS);
  return names && ` in ${names}`;
}

const headline = (folded: Folded): string =>
  `\`${folded.entry.rule}\` ${plain(targetsOf(folded) + inClusters(folded))}`;

const withHint = (lines: readonly string[], hint: string, target: string): string =>
  [...lines, ...(hint ? [`_${prose(hint, target)}_`] : [])].join('<br>\n');

function findingItem(folded: Folded): Item {
  const { severity, hint } = folded.entry;
  const targets = targetsOf(folded, Infinity);
  const messages = findingLines(folded).slice(0, -1);
  const lines = messages.slice(0, MAX_MESSAGES).map((message) => prose(message, targets, true));
  const more = messages.length > MAX_MESSAGES ? [`… and ${messages.length - MAX_MESSAGES} more.`] : [];
  const brief = `**${severity}** ${headline(folded)}`;
  return { brief, full: withHint([brief, ...lines, ...more], hint, targets) };
}

function causeItem({ reason, items }: Cause<Folded<Unchecked>>): Item {
  const subjects = items.map(({ item, names }) =>
    [item.entry.target && item.entry.target + inClusters(item), names.length > 0 && `(${names.join(', ')})`]
      .filter(Boolean)
      .join(' '),
  );
  const why = prose(reason, subjects.join());
  const [only = ''] = subjects;
  if (items.length === 1) return { full: only ? `- ${plain(only)}: ${why}` : `- ${why}` };
  const brief = `- **${items.length}×** ${why}`;
  return {
    brief,
    full: `${brief}<br>\n  ${plain(listed(subjects.filter(Boolean), MAX_NAMED))}`,
    weight: items.length,
  };
}

const asList = (items: readonly string[]): string[] => [items.join('\n')];

type Sections = Record<'failures' | 'errors' | 'warnings' | 'notes' | 'notChecked' | 'accepted', Section>;

/** Each number of the tally has one section. */
export function findingSections(report: Report): Sections {
  const { findings, waived, causes } = shownOf(report);
  const ofSeverity = (severity: Severity): Item[] =>
    findings.filter(({ entry }) => entry.severity === severity).map(findingItem);
  const failures = (report.failures ?? [])
    .map(describeFailure)
    .map(({ message, hint }) => ({ full: withHint([prose(message, '', true)], hint, '') }));
  const accepted = waived.map((folded) => ({
    brief: `- ${headline(folded)}`,
    full: `- ${headline(folded)}: ${plain(folded.entry.reason)}`,
  }));
  return {
    failures: { title: 'Failures', noun: 'failure', items: failures },
    errors: { title: 'Errors', noun: 'error', items: ofSeverity('error') },
    warnings: { title: 'Warnings', noun: 'warning', items: ofSeverity('warning') },
    notes: { title: 'Info', noun: 'finding', items: ofSeverity('info') },
    notChecked: { title: 'Not checked', noun: 'item', items: causes.map(causeItem), layout: asList },
    accepted: { title: 'Waived', noun: 'waived finding', items: accepted, layout: asList },
  };
}

export function header(verdict: string, report: Report): string[] {
  return [`## Stowage: ${verdict}`, `${plain(report.summary)} ${tally(report)}.`.trimStart()];
}

function outcomeOf({ findings, failures, skipped }: Report): string {
  if (failures?.length) return 'could not finish';
  if (hasErrors(findings)) return 'failed';
  return skipped?.length ? 'passed in what was checked' : 'passed';
}

/** A comment or a job summary, of a run that compares nothing. */
export function findingsMarkdown(command: string, report: Printable): string {
  const top = header(`${command} ${outcomeOf(report)}`, report);
  const { blocks } = fit(Object.values(findingSections(report)), LIMIT - sizeOf(top.join('\n\n')));
  return `${[...top, ...[...blocks.values()].flat()].join('\n\n')}\n`;
}
