import { fill } from '../../../core/fields';
import { syncProps } from '../../../charts/props/sync';
import { parseDuration } from '../../../core/duration';
import type { Resource } from '../../../core/model/resource';
import type { AccessOptions, Clusters } from '../../load/live/connect';
import { configOf, type Desired } from '../synth/desired';
import type { Journal, Progress } from './journal';
import type { Pushed } from './pushed';

export interface ApplyOptions extends AccessOptions {
  readonly dryRun?: boolean;
  readonly unpushed?: boolean;
  /** This and `interval` are in milliseconds. */
  readonly timeout?: number;
  readonly interval: number;
}

/** What every step of one run works with. */
export interface Rollout extends Desired {
  readonly clusters: Clusters;
  readonly options: ApplyOptions;
  /** It is undefined with `--unpushed`. */
  readonly pushed?: Pushed;
  readonly journal: Journal;
  readonly progress: Progress;
  /** Ends every request and every wait. */
  readonly signal: AbortSignal;
}

export function timeLimit(rollout: Rollout, resource: Resource): number {
  return (
    rollout.options.timeout ?? parseDuration(fill(syncProps, configOf(rollout, resource)?.sync).timeout) ?? 0
  );
}
