import { unique, type Data } from '../../core/data';
import type { Failure } from '../../core/errors';
import type { Unchecked } from '../../core/finding';
import type { Verdict } from '../rules/waivers';

/** What a command has to say, before it has a format. */
export interface Report extends Verdict {
  readonly skipped?: readonly Unchecked[];
  /** Why a part of the job could not be done. The rest is still reported, and the exit code is 2. */
  readonly failures?: readonly Failure[];
  /** The command's own JSON keys. */
  readonly data?: Data;
  /** One sentence on what was done. */
  readonly summary: string;
}

/** For a repository that has clusters of its own and `roots`. */
export function joinReports<T extends Report>(first: T, second: Report | undefined): T {
  if (second === undefined) return first;
  return {
    ...first,
    findings: unique([...first.findings, ...second.findings]),
    waived: [...first.waived, ...second.waived],
    skipped: [...(first.skipped ?? []), ...(second.skipped ?? [])],
    failures: [...(first.failures ?? []), ...(second.failures ?? [])],
    data: { ...second.data, ...first.data },
    summary: `${first.summary} ${second.summary}`,
  };
}
