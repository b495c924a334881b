import type { Data } from '../../core/data';
import type { Failure } from '../../core/errors';
import type { Unchecked } from '../../core/finding';
import type { ApplicationTree } from '../review/application-tree';
import type { Verdict } from '../rules/waivers';

/** The result of a command, before it is formatted. */
export interface Report extends Verdict {
  readonly skipped?: readonly Unchecked[];
  /** Why a part of the job could not be done. The rest is still reported, and the exit code is 2. */
  readonly failures?: readonly Failure[];
  /** The name prefix of each generated cluster, by which the texts of one finding may differ. */
  readonly namePrefixes?: ReadonlyMap<string, string>;
  /** It is there if the run was `detailed`, and got as far as to load them. */
  readonly applications?: readonly ApplicationTree[];
  /** The command's own JSON keys. */
  readonly data?: Data;
  /** One sentence on what was done. */
  readonly summary: string;
}
