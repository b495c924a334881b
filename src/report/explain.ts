import { groupBy } from '../../core/data';
import type { Rule } from '../../core/model/rule';
import { indent } from '../../core/text';
import { toYaml } from '../../core/yaml-text';
import { isWaivable, RULES } from '../rules';
import type { Colors } from './style';

const wrap = (text: string): string => text.replace(/(.{1,96})(?: +|$)/g, '$1\n').trimEnd();

export function howToWaive(rule: Rule): string {
  const { id, stage } = rule;
  if (!isWaivable(rule)) return 'This rule cannot be waived.';
  if (stage === 'diff') return `stowage accept --base REF ${id} Kind/name --reason TEXT`;
  const entry = { rule: id, target: 'Kind/name', reason: 'Why it does not matter here.' };
  return `Add to the cluster file, or to stowage.yaml:\n${toYaml({ allow: [entry] }, { sort: false }).trimEnd()}`;
}

export function explainRule(rule: Rule, colors: Colors): string {
  const sections = {
    'Why it matters': wrap(rule.why),
    'How to fix it': wrap(rule.fix),
    'How to waive it': howToWaive(rule),
  };
  const blocks = Object.entries(sections).map(([title, text]) => `${colors.bold(title)}\n${indent(text)}`);
  return `${[`${colors.bold(rule.id)}  ${rule.severity}`, ...blocks].join('\n\n')}\n`;
}

export function listRules(colors: Colors): string {
  const stages = [...groupBy(RULES.values(), ({ stage }) => stage)];
  const blocks = stages.map(
    ([stage, rules]) => `${colors.bold(stage)}\n${indent(wrap(rules.map(({ id }) => id).join(', ')))}`,
  );
  return `${blocks.join('\n\n')}\n`;
}
