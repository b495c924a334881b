import { groupBy } from '../../core/data';
import type { Rule } from '../../core/model/rule';
import { indent } from '../../core/text';
import { toYaml } from '../../core/yaml-text';
import { isWaivable, RULES } from '../rules';
import type { Printable } from './report';
import type { Colors } from './style';

const wrap = (text: string): string => text.replace(/(.{1,96})(?: +|$)/g, '$1\n').trimEnd();

function howToWaive(rule: Rule): string {
  const { id, stage } = rule;
  if (!isWaivable(rule)) return 'This rule cannot be waived.';
  if (stage === 'diff') return `stowage accept --base REF ${id} Kind/name --reason TEXT`;
  const entry = { rule: id, target: 'Kind/name', reason: 'Why it does not matter here.' };
  return `Add to the cluster file, or to stowage.yaml:\n${toYaml({ allow: [entry] }, { sort: false }).trimEnd()}`;
}

function explainRule(rule: Rule, colors: Colors): string {
  const sections = {
    'Why it matters': wrap(rule.why),
    'How to fix it': wrap(rule.fix),
    'How to waive it': howToWaive(rule),
  };
  const blocks = Object.entries(sections).map(([title, text]) => `${colors.bold(title)}\n${indent(text)}`);
  return [`${colors.bold(rule.id)}  ${rule.severity}`, ...blocks].join('\n\n');
}

function listRules(colors: Colors): string {
  return [...groupBy(RULES.values(), ({ stage }) => stage)]
    .map(([stage, rules]) => `${colors.bold(stage)}\n${indent(wrap(rules.map(({ id }) => id).join(', ')))}`)
    .join('\n\n');
}

export function explainReport(rule: Rule | undefined): Printable {
  const rules = (rule ? [rule] : [...RULES.values()]).map((listed) => ({
    ...listed,
    waivable: isWaivable(listed),
    waive: howToWaive(listed),
  }));
  const body = (colors: Colors): string => (rule ? explainRule(rule, colors) : listRules(colors));
  return { findings: [], waived: [], summary: '', hidesTally: true, data: { rules }, body };
}
