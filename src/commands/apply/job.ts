import { fill } from '../../../charts/props/fields';
import { syncProps } from '../../../charts/props/sync';
import type { Resource } from '../../../core/cluster';
import type { AccessOptions, Clusters } from '../../load/live/connect';
import type { Desired } from '../live/desired';
import { parseDuration } from '../../../core/duration';
import type { Journal } from './journal';
import type { Progress } from './progress';
import type { Pushed } from './pushed';

export interface ApplyOptions extends AccessOptions {
  readonly dryRun?: boolean;
  readonly unpushed?: boolean;
  /** Milliseconds, like `interval`. */
  readonly timeout?: number;
  readonly interval: number;
  /** The folder for the report. */
  readonly report?: string;
}

/** What every step of one run works with. */
export interface Job {
  readonly desired: Desired;
  readonly clusters: Clusters;
  readonly options: ApplyOptions;
  /** Undefined with `--unpushed`. */
  readonly pushed?: Pushed;
  readonly journal: Journal;
  readonly progress: Progress;
  /** Ends every request and every wait. */
  readonly signal: AbortSignal;
}

export function timeLimit({ options }: Job, { component }: Resource): number {
  return options.timeout ?? parseDuration(fill(syncProps, component?.config.sync).timeout) ?? 0;
}
