import type { Failure } from '../errors';
import { unchecked, type Subject, type Unchecked } from '../finding';

/** A file of the repository that a change adds, alters or removes. Its path starts at the top of the checkout. */
export interface ChangedFile {
  readonly path: string;
  /** Identifies this change among all possible changes of the same file. */
  digest(): string;
}

/** Something that Argo CD reads and Stowage could not. */
export interface UncheckedInput {
  readonly subject: Subject;
  readonly reason: string;
  /** Whether Argo CD would fail to read the input too. */
  readonly isBroken?: boolean;
  /** For a broken input: how to correct it. */
  readonly hint?: string;
  /** Whether the input's YAML is past a limit. That is always an error, because it may expand to anything. */
  readonly isPastLimit?: boolean;
  /** For a plugin's input that does not build: true if nothing suggests that the plugin supplies what is lacking. */
  readonly seemsBroken?: boolean;
  /** True if the report only lists the input as unchecked. A change to it then raises no finding, and blocks nothing. */
  readonly isOnlyListed?: boolean;
  /** For an input that is only listed: true if the model lacks objects of its subject, and false for a mere note. */
  readonly hidesObjects?: boolean;
  /** True if no data can be lost, whatever the input holds. A change to it is then only a warning. */
  readonly losesNothing?: boolean;
  /** Set when the cause is this machine or its network. */
  readonly failure?: Failure;
  /** Whether a change to this file can alter what Argo CD renders from the input. */
  readonly reads?: (path: string) => boolean;
  /** Whether it may also read files that `reads` does not know of, as a plugin or an Application that it hides may. */
  readonly mayReadAnyFile?: boolean;
  /** Whether the files that it `reads` are all that is unknown, as the rest of its Application is judged. */
  readonly isSelfContained?: boolean;
  /** Whether data may be at stake in what the change does to it. Without this test, data is assumed to be. */
  readonly isDataAtStake?: () => boolean;
}

export function asUnchecked({ subject, reason }: UncheckedInput): Unchecked {
  return unchecked(subject, reason);
}
