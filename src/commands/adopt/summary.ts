import { groupBy, mapAt, textAt, type Data } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { printable, type Colors } from '../../report/style';
import type { Report } from '../report';

export interface AdoptedComponent {
  readonly name: string;
  readonly type: string;
  readonly version?: string;
  readonly storageClasses: readonly string[];
}

export function adoptedComponents(config: Data): AdoptedComponent[] {
  return Object.entries(mapAt(config, 'components')).flatMap(([name, component]) => {
    const type = textAt(component, 'type');
    if (type === undefined) return [];
    const classes = Object.entries(mapAt(component, 'storageClasses')).filter(([, one]) => one !== null);
    return { name, type, version: textAt(component, 'version'), storageClasses: classes.map(([key]) => key) };
  });
}

/** One line for each component. */
export function componentLines(components: readonly AdoptedComponent[], colors: Colors): string {
  const width = Math.max(...components.map(({ name }) => name.length));
  const lines = components.map(({ name, type, version, storageClasses }) => {
    const classes = storageClasses.length > 0 ? `, with ${storageClasses.join(', ')}` : '';
    const rest = `${name.padEnd(width)}  ${[type, version].filter(Boolean).join(' ')}${classes}`;
    return `${colors.green('adopted')}  ${printable(rest)}`;
  });
  return lines.join('\n');
}

/** A dump of a cluster has dozens of namespaces that are left for one reason. Text says that reason once. */
export function condensed(report: Report): Report {
  const kindOf = ({ target }: Finding): string => target.replace(/\/.*/s, '');
  const alike = groupBy(report.findings, (one) =>
    [one.rule, one.severity, kindOf(one), one.message, one.hint].join('\n'),
  );
  const findings = [...alike.values()].flatMap((group): Finding[] => {
    const [first] = group;
    if (group.length < 3 || first.severity !== 'info') return group;
    const names = group.map(({ target }) => target.slice(kindOf(first).length + 1)).join(', ');
    return [
      {
        ...first,
        file: undefined,
        line: undefined,
        target: `${kindOf(first)}/*`,
        message: `${names}:\n${first.message}`,
      },
    ];
  });
  // There is only one cluster, so no finding needs to name it.
  return { ...report, findings: findings.map((one) => ({ ...one, cluster: '' })) };
}
