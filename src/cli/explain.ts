import { Command } from 'commander';
import { Failure } from '../../core/errors';
import { explainRule, howToWaive, listRules } from '../report/explain';
import { colorsFor } from '../report/style';
import { isWaivable, RULES, unknownRuleHint } from '../rules';
import { examples, finish, formatOption, type Format } from './shared';

export function explainCommand(): Command {
  return new Command('explain')
    .summary('why a rule matters, how to fix it, how to waive it')
    .description('Explain a rule, or list all of them.')
    .argument('[rule]', 'the id in a finding')
    .addOption(formatOption())
    .addHelpText('after', examples('stowage explain dead-value', 'stowage explain'))
    .action((id: string | undefined, { format }: { format: Format }) => {
      const rule = RULES.get(id ?? '');
      if (id !== undefined && !rule) throw new Failure(`There is no rule ${id}.`, unknownRuleHint(id));
      const rules = (rule ? [rule] : [...RULES.values()]).map((listed) => ({
        ...listed,
        waivable: isWaivable(listed),
        waive: howToWaive(listed),
      }));
      if (format === 'json')
        return finish({ findings: [], waived: [], summary: '', data: { rules } }, format);
      const colors = colorsFor(process.stdout);
      process.stdout.write(rule ? explainRule(rule, colors) : listRules(colors));
    });
}
