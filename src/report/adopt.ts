import { groupBy } from '../../core/data';
import type { Finding } from '../../core/finding';
import { count } from '../../core/text';
import type { AdoptResult } from '../commands/adopt/run';
import type { Printable } from './report';
import { printable, type Colors } from './style';

/** The cluster file of a dry run, or else one line for each component. */
function adoptText({ data: { text, components } }: AdoptResult, colors: Colors): string {
  if (text !== undefined) return printable(text).trimEnd();
  const width = Math.max(...components.map(({ name }) => name.length));
  const lines = components.map(({ name, type, version, storageClasses }) => {
    const classes = storageClasses.length > 0 ? `, with ${storageClasses.join(', ')}` : '';
    const rest = `${name.padEnd(width)}  ${[type, version].filter(Boolean).join(' ')}${classes}`;
    return `${colors.green('adopted')}  ${printable(rest)}`;
  });
  return lines.join('\n');
}

export function adoptReport(result: AdoptResult, foldsAlike: boolean): Printable {
  const { provenObjects, data, findings } = result;
  const proven = `${count(data.components.length, 'component')}, proven against ${count(provenObjects ?? 0, 'object')}`;
  const outcome = `${data.written ? 'Wrote' : 'Would write'} ${data.file}: ${proven}.`;
  return {
    ...result,
    findings: foldsAlike ? foldAlike(findings) : findings,
    summary: provenObjects === undefined ? 'Nothing is written.' : outcome,
    body: (colors) => adoptText(result, colors),
  };
}

/** A dump of a cluster has dozens of namespaces that are not adopted for the same reason. This gives that reason once. */
function foldAlike(findings: readonly Finding[]): Finding[] {
  const kindOf = ({ target }: Finding): string => target.replace(/\/.*/s, '');
  const generalMessage = ({ target, message }: Finding): string =>
    message.replace(`${target.replace('/', ' ')} `, 'Each ');
  // There is only one cluster, so no finding needs to mention it.
  const unnamed = findings.map((finding) => ({ ...finding, cluster: '' }));
  const byReason = groupBy(unnamed, (finding) =>
    [finding.rule, finding.severity, kindOf(finding), generalMessage(finding), finding.hint].join('\n'),
  );
  return [...byReason.values()].flatMap((group): Finding[] => {
    const [first] = group;
    if (group.length < 3 || first.severity !== 'info') return group;
    const names = group.map(({ target }) => target.slice(kindOf(first).length + 1)).join(', ');
    const message = `${names}:\n${generalMessage(first)}`;
    return [{ ...first, file: undefined, line: undefined, target: `${kindOf(first)}/*`, message }];
  });
}
