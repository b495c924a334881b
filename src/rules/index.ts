import { compareText } from '../../core/data';
import type { Finding } from '../../core/finding';
import type { Rule, Stage } from '../../core/model/rule';
import { nearest } from '../../core/suggest';
import * as declared from './all';

const STAGES: readonly Stage[] = ['input', 'synth', 'check', 'diff', 'adopt', 'apply', 'status'];

export const RULES: ReadonlyMap<string, Rule> = new Map(
  Object.values(declared)
    .flatMap((entry) => ('id' in entry ? entry : Object.values<Rule>(entry)))
    .sort((a, b) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage) || compareText(a.id, b.id))
    .map((rule) => [rule.id, rule]),
);

/** Malformed input must be corrected. `apply` and `adopt` act at once, so no review would see a waiver for them. */
export function isWaivable({ stage }: Rule): boolean {
  return stage !== 'input' && stage !== 'apply' && stage !== 'adopt';
}

/** Whether it is an error in the input itself, after which a cluster is judged no further. */
export function isMalformed({ rule, severity }: Finding): boolean {
  return severity === 'error' && RULES.get(rule)?.stage === 'input';
}

export function unknownRuleHint(id: string): string {
  const match = nearest(id, RULES.keys());
  return match ? `Did you mean ${match}?` : '`stowage explain` lists the rules.';
}
