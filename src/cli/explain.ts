import { Argument } from 'commander';
import { Failure } from '../../core/errors';
import { explainReport } from '../report/explain';
import { RULES, unknownRuleHint } from '../rules';
import type { Subcommand } from './subcommand';

export const explain: Subcommand = {
  name: 'explain',
  summary: 'why a rule matters, how to fix it, how to waive it',
  description: 'Explain a rule, or list all of them.',
  argument: new Argument('[rule]', 'the id in a finding'),
  examples: ['stowage explain dead-value', 'stowage explain'],
  run(_, { args: [id] }) {
    const rule = RULES.get(id ?? '');
    if (id !== undefined && !rule) throw new Failure(`There is no rule ${id}.`, unknownRuleHint(id));
    return explainReport(rule);
  },
};
