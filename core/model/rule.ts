import type { Detail, Severity, Unchecked, Subject } from '../finding';
import type { Cluster } from './cluster';
import type { Comparison } from './comparison';
import type { LiveCluster } from './live-cluster';

/** The first command that runs a rule. `input` and `synth` rules run in all that read the input. */
export type Stage = 'input' | 'synth' | 'check' | 'diff' | 'adopt' | 'apply' | 'status';

/** What a rule saw. The rule's id and usual severity make a finding of it. */
export interface Observation extends Detail {
  readonly subject: Subject;
}

export interface Risk extends Observation {
  /** What it is about, before and after. Stored waivers hold a digest of this, so a rule never changes it. */
  readonly states?: readonly [before: unknown, after: unknown];
  /** What else a waiver must agree with. One from before a rule had this still covers the change it was written for. */
  readonly scope?: unknown;
}

/**
 * A rule has a pure function for each model that it judges. One without any names something that a step runs into as
 * it works, such as a file that does not parse or a wait that times out.
 */
export interface Rule {
  readonly id: string;
  readonly stage: Stage;
  /** The usual one. `why` says when it differs. */
  readonly severity: Severity;
  /** Its paragraph, which `stowage explain` and the reference both print. */
  readonly why: string;
  readonly fix: string;
  cluster?(cluster: Cluster): (Observation | Unchecked)[];
  change?(comparison: Comparison): (Risk | Unchecked)[];
  live?(live: LiveCluster): (Observation | Unchecked)[];
}
