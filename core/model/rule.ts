import { mapValues } from '../data';
import type { Detail, Severity, Unchecked, Subject } from '../finding';
import type { Cluster } from './cluster';
import type { Comparison } from './comparison';
import type { LiveCluster } from './live-cluster';

/** The first command that runs a rule. Every command that reads the input runs the `input` and `synth` rules. */
export type Stage = 'input' | 'synth' | 'check' | 'diff' | 'adopt' | 'apply' | 'status';

/** Refers to the findings of a rule. A bare rule id means its findings about the same object. */
export type FindingReference = string | { readonly rule: string; readonly subject: Subject };

/**
 * What a rule reports. It becomes a finding once the rule's id and default severity are added.
 *
 * A rule reports everything it sees. If two findings describe the same event, either may declare which is dropped.
 * A finding is dropped only if the other finding was really reported and is at least as severe.
 */
export interface Observation extends Detail {
  readonly subject: Subject;
  /** The findings that this finding replaces. `all` means every other finding in its cluster, except `not-judged`. */
  readonly supersedes?: readonly FindingReference[] | 'all';
  /**
   * The separate faults that a finding of `check` lists. `diff` reports the finding only if the base lacks one of them.
   * By default, the message is the one fault.
   */
  readonly faults?: readonly unknown[];
  /** The findings that replace this finding. */
  readonly supersededBy?: readonly FindingReference[];
}

/** An observation about a change, which a waiver can accept. */
export interface Risk extends Observation {
  /**
   * The values that are hashed into the waiver's digest, such as the old and the new value. They must distinguish
   * this change from any other change to the object. Use ids and values from the input, never message text.
   */
  readonly states?: readonly unknown[];
}

/**
 * A rule has a pure function for each model that it judges. A rule with no function only documents a finding that a
 * command reports directly, such as a file that does not parse or a wait that times out.
 */
export interface Rule {
  readonly id: string;
  readonly stage: Stage;
  /** The default severity of its findings. `why` describes the exceptions. */
  readonly severity: Severity;
  /** Set for a rule about good practice. It risks no data and fails no sync, so `diff` reports it as a warning. */
  readonly isAdvice?: boolean;
  /** Set if `change` finds all that a change brings, so that `diff` does not compare the findings of `cluster`. */
  readonly isChangeEnough?: boolean;
  /** Set for a `synth` rule that also judges what charts render, so that `synth` cannot call its waivers unused. */
  readonly judgesRenders?: boolean;
  /** The rule's explanation, which `stowage explain` and the reference both print. */
  readonly why: string;
  readonly fix: string;
  cluster?(cluster: Cluster): (Observation | Unchecked)[];
  change?(comparison: Comparison): (Risk | Unchecked)[];
  live?(live: LiveCluster): (Observation | Unchecked)[];
}

/** What `observe` sees after the change and did not see before it. Two items with one key are the same. */
export function newlySeen<T>(
  { before, after }: Comparison,
  observe: (cluster: Cluster) => T[],
  keyOf: (item: T) => string,
): T[] {
  const seen = observe(after);
  const known = new Set(seen.length > 0 ? observe(before).map(keyOf) : []);
  return seen.filter((item) => !known.has(keyOf(item)));
}

export type RuleBody = Omit<Rule, 'id' | 'stage' | 'severity'> & Partial<Pick<Rule, 'severity'>>;

/** The severity defaults to `error`. */
export function defineRule(id: string, stage: Stage, body: RuleBody): Rule {
  return { id, stage, severity: 'error', ...body };
}

/** Declares rules that have no function. The code that reports such a finding looks its rule up by id. */
export function ruleTable<Id extends string>(stage: Stage, rows: Record<Id, RuleBody>): Record<Id, Rule> {
  return mapValues<RuleBody, Rule>(rows, (body, id) => defineRule(id, stage, body));
}
