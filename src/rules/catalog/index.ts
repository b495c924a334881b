import { nearest } from '../../../core/suggest';
import { ADOPT_RULES } from './adopt';
import { APPLY_RULES } from './apply';
import { CHECK_RULES } from './check';
import { DIFF_RULES } from './diff';
import { INPUT_RULES } from './input';
import type { RuleDoc } from './rule-doc';
import { STATUS_RULES } from './status';
import { SYNTH_RULES } from './synth';

const STAGES = {
  input: INPUT_RULES,
  synth: SYNTH_RULES,
  check: CHECK_RULES,
  diff: DIFF_RULES,
  adopt: ADOPT_RULES,
  apply: APPLY_RULES,
  status: STATUS_RULES,
};

/** Which command runs a rule. `input` and `synth` rules run in all that read the input. */
export type Stage = keyof typeof STAGES;
export type RuleId = { [S in Stage]: keyof (typeof STAGES)[S] }[Stage];

export interface Rule extends RuleDoc {
  readonly id: RuleId;
  readonly stage: Stage;
  readonly waivable: boolean;
}

const UNWAIVABLE: readonly string[] = ['input', 'apply', 'adopt'];

export const RULES: ReadonlyMap<string, Rule> = new Map(
  Object.entries(STAGES).flatMap(([stage, docs]) =>
    Object.entries<RuleDoc>(docs).map(([id, doc]) => [
      id,
      { ...doc, id: id as RuleId, stage: stage as Stage, waivable: !UNWAIVABLE.includes(stage) },
    ]),
  ),
);

export function unknownRuleHint(id: string): string {
  const match = nearest(id, RULES.keys());
  return match ? `Did you mean ${match}?` : '`stowage explain` lists the rules.';
}
