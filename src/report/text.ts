import { groupBy } from '../../core/data';
import type { Finding, Location, Unchecked } from '../../core/finding';
import { indent } from '../../core/text';
import { foldClusters, inReadingOrder, tally, type Folded, type Printable } from './report';
import { oneLine, printable, type Colors } from './style';

function place({ file, line, cluster }: Location & { readonly cluster: string }): string {
  if (file === undefined) return cluster;
  const isShared = cluster !== '' && !file.includes(`/${cluster}.`) && !file.includes(`/${cluster}/`);
  return `${file}${line === undefined ? '' : `:${line}`}${isShared ? ` (${cluster})` : ''}`;
}

/** The target is left out if it is the file, because the location already shows the file. */
const targetOf = ({ target, file }: Unchecked | Finding): string =>
  file && target.startsWith('File/') ? '' : target;

function findingText({ finding, clusters }: Folded, colors: Colors): string {
  const paint = { error: colors.red, warning: colors.yellow, info: colors.blue }[finding.severity];
  const target = oneLine(targetOf(finding));
  const where = oneLine(clusters.length > 1 ? clusters.join(', ') : place(finding));
  const head = [where, paint(finding.severity), colors.bold(finding.rule), target].filter(Boolean).join('  ');
  return `${head}\n${indent(printable(`${finding.message}\n${finding.hint}`))}`.trimEnd();
}

const MAX_NAMED = 8;

/** Each reason is given once, with its places, so that the findings stay on the screen. */
function notChecked(skipped: readonly Unchecked[], colors: Colors): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const places = group
      .map((entry) => [place(entry), targetOf(entry)].filter(Boolean).map(oneLine).join('  '))
      .filter(Boolean);
    const more =
      places.length > MAX_NAMED ? [`and ${places.length - MAX_NAMED} more, which --format json lists`] : [];
    const list = [...places.slice(0, MAX_NAMED), ...more].map((line) => `\n  ${line}`).join('');
    return `${colors.dim('not checked')}\n${indent(printable(reason) + list)}`;
  });
}

export function toText(report: Printable, colors: Colors): string {
  const findings = report.foldsClusters
    ? foldClusters(report.findings)
    : inReadingOrder(report.findings).map((finding) => ({ finding, clusters: [] }));
  const blocks = [
    report.body?.(colors) ?? '',
    ...findings.map((finding) => findingText(finding, colors)),
    ...(report.suggestions ?? []).map(({ text, command }) => printable(`${text}\n  ${command}`)),
    ...notChecked(report.skipped ?? [], colors),
    printable(report.summary) + (report.hidesTally ? '' : ` ${tally(report)}.`),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
