import type { Finding, Unchecked } from '../../core/finding';
import { indent } from '../../core/text';
import type { Cause } from './digest/causes';
import { clusterNames, findingLines, placesOf, targetsOf, type Folded } from './fold';
import { tally, type Printable } from './report';
import { shownOf, type Shown } from './shown';
import { oneLine, printable, type Colors } from './style';

/** The target is left out if it is the file, because the location already shows the file. */
const targetOf = ({ target, file }: Unchecked | Finding): string =>
  file && target.startsWith('File/') ? '' : target;

function findingText(folded: Folded, colors: Colors): string {
  const finding = folded.entry;
  const paint = { error: colors.red, warning: colors.yellow, info: colors.blue }[finding.severity];
  const target = oneLine(targetOf({ ...finding, target: targetsOf(folded) }));
  const where = oneLine(placesOf(folded));
  const head = [where, paint(finding.severity), colors.bold(finding.rule), target].filter(Boolean).join('  ');
  return `${head}\n${indent(printable(findingLines(folded).join('\n')))}`.trimEnd();
}

const MAX_NAMED = 8;

/** Each cause is given once, with its places, so that the findings stay on the screen. */
function causeText({ reason, items }: Cause<Folded<Unchecked>>, colors: Colors): string {
  const places = items
    .map(({ item, names }) => [
      placesOf(item),
      targetOf(item.entry),
      names.length > 0 ? `(${names.join(', ')})` : '',
    ])
    .map((parts) => parts.filter(Boolean).map(oneLine).join('  '))
    .filter(Boolean);
  const more =
    places.length > MAX_NAMED ? [`and ${places.length - MAX_NAMED} more, which --format json lists`] : [];
  const list = [...places.slice(0, MAX_NAMED), ...more].map((line) => `\n  ${line}`).join('');
  return `${colors.dim('not checked')}\n${indent(printable(reason) + list)}`;
}

function waivedText(waived: Shown['waived'], colors: Colors): string {
  const lines = waived.map(({ entry: { rule, target, reason }, members }) => {
    const clusters = clusterNames(members);
    return `\n  ${oneLine(`${rule}  ${target}${clusters && ` (${clusters})`}: ${reason.trim()}`)}`;
  });
  return lines.length > 0 ? colors.dim('waived') + lines.join('') : '';
}

export function toText(report: Printable, colors: Colors): string {
  const { findings, waived, causes } = shownOf(report);
  const blocks = [
    report.body?.(colors) ?? '',
    ...findings.map((finding) => findingText(finding, colors)),
    ...(report.suggestions ?? []).map(({ text, command }) => printable(`${text}\n  ${command}`)),
    report.listsWaived ? waivedText(waived, colors) : '',
    ...causes.map((cause) => causeText(cause, colors)),
    printable(report.summary) + (report.hidesTally ? '' : ` ${tally(report)}.`),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
