import { mapValues } from '../data';
import type { Detail, Severity, Unchecked, Subject } from '../finding';
import type { Cluster } from './cluster';
import type { Comparison } from './comparison';
import type { LiveCluster } from './live-cluster';

/** The first command that runs a rule. `input` and `synth` rules run in all that read the input. */
export type Stage = 'input' | 'synth' | 'check' | 'diff' | 'adopt' | 'apply' | 'status';

/** Names the findings of a rule: by its id alone those about the same object, or else those about `subject`. */
export type FindingReference = string | { readonly rule: string; readonly subject: Subject };

/**
 * What a rule saw. The rule's id and usual severity make a finding of it.
 *
 * A rule reports all that it sees. Where two findings would tell of one event, either of them declares which one gives
 * way. That one is dropped only if the other is really there, and at least as severe.
 */
export interface Observation extends Detail {
  readonly subject: Subject;
  /** The findings that this one makes needless. `all` stands for every other one of its cluster except `not-judged`. */
  readonly supersedes?: readonly FindingReference[] | 'all';
  /** The findings that make this one needless. */
  readonly supersededBy?: readonly FindingReference[];
}

export interface Risk extends Observation {
  /**
   * The data that tells this change from any other change to the same object, such as the old and the new value. The
   * digest in a waiver is made of it, so it holds ids and values from the input, and never wording.
   */
  readonly states?: readonly unknown[];
}

/**
 * A rule has a pure function for each model that it judges. One without any names something that a step runs into as
 * it works, such as a file that does not parse or a wait that times out.
 */
export interface Rule {
  readonly id: string;
  readonly stage: Stage;
  /** The usual severity of its findings. `why` says when it differs. */
  readonly severity: Severity;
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

/** A rule is an error unless its body has a severity. */
export function defineRule(id: string, stage: Stage, body: RuleBody): Rule {
  return { id, stage, severity: 'error', ...body };
}

/** Declares rules without a function. The step that runs into one looks it up by its id. */
export function ruleTable<Id extends string>(stage: Stage, rows: Record<Id, RuleBody>): Record<Id, Rule> {
  return mapValues<RuleBody, Rule>(rows, (body, id) => defineRule(id, stage, body));
}
