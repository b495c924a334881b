import { count, listed } from '../../core/text';
import type { InitResult } from '../commands/init/options';
import type { Printable } from './report';
import { printable } from './style';

export function initReport({ data, isPackageComplete }: InitResult): Printable {
  const note = (file: string): string =>
    file === 'package.json' && isPackageComplete ? ', with the tools that it lacked' : '';
  const files = [
    ...data.created.map((file) => `created  ${file}`),
    ...data.changed.map((file) => `changed  ${file}, whose output would have deleted dist/`),
    ...data.kept.map((file) => `kept     ${file}${note(file)}`),
  ];
  const roots = data.roots
    ? ['', `Found the roots in ${listed(data.roots)}, and wrote them into stowage.yaml.`]
    : [];
  const body = (): string =>
    printable([...files, ...roots, '', 'Next:', ...data.next.map((step) => `  ${step}`)].join('\n'));
  return { findings: [], waived: [], data, body, summary: `${count(data.created.length, 'file')} created.` };
}
