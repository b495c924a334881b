import { count } from '../../core/text';
import type { InitResult } from '../commands/init/run';
import { printable } from './style';

export function initText({ data: { created, kept, next }, isPackageComplete }: InitResult): string {
  const note = (file: string): string =>
    file === 'package.json' && isPackageComplete ? ', with the tools that it lacked' : '';
  const files = [
    ...created.map((file) => `created  ${file}`),
    ...kept.map((file) => `kept     ${file}${note(file)}`),
  ];
  return printable([...files, '', 'Next:', ...next.map((step) => `  ${step}`)].join('\n'));
}

export const initSummary = ({ data }: InitResult): string => `${count(data.created.length, 'file')} created.`;
