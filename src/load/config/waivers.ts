import { listAt } from '../../../core/data';
import type { Data } from '../../../core/data';
import type { WaiverProps } from '../../../charts/props/cluster';
import { RULES, unknownRuleHint } from '../../rules/catalog';
import type { Subject } from '../../../core/finding';
import type { Waiver } from '../../rules/waivers';
import { locateIn } from './layers';
import type { Layer } from './layers';
import type { NamedSchema } from './schemas';
import { coerce } from './coerce';
import { validate } from './validate';
import type { Problem } from './validate';

function ruleProblem(id: string): Omit<Problem, 'at'> | undefined {
  const rule = RULES.get(id);
  if (rule?.waivable) return undefined;
  if (rule) return { rule: 'invalid-value', message: `${id} cannot be waived.`, hint: rule.fix };
  return { rule: 'invalid-value', message: `There is no rule ${id}.`, hint: unknownRuleHint(id) };
}

/** The waivers of one layer. They add up, so unlike other lists they are read before layers merge. */
export function readWaivers(
  schema: NamedSchema,
  data: Data,
  layer: Layer,
  cluster: string,
  problems: Problem[],
): Waiver[] {
  const entries = coerce({ items: schema }, data.allow, ['allow']);
  if (entries === undefined) return [];
  if (!Array.isArray(entries)) {
    const hint = 'Start each waiver with "- rule:".';
    problems.push({ rule: 'invalid-value', at: ['allow'], message: 'allow must be a list.', hint });
  }
  return listAt(entries, []).flatMap((entry, index) => {
    const known = problems.length;
    const waiver = validate<WaiverProps>(schema, entry, ['allow', index], problems);
    const problem = waiver && ruleProblem(waiver.rule);
    if (problem) problems.push({ ...problem, at: ['allow', index, 'rule'] });
    // A waiver with a misspelt `cluster` or `change` would cover more than was meant.
    if (waiver === undefined || problems.length > known) return [];
    const location = locateIn([layer], ['allow', index]);
    const subject: Subject = { cluster, target: waiver.target, locate: () => location };
    return [{ ...(cluster && { cluster }), ...waiver, subject }];
  });
}
