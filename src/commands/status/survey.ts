import { skipped, type Finding, type Skipped, type Subject } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Clusters } from '../../load/live/connect';
import { isRefusal } from '../../load/live/errors';
import type { Desired } from '../live/desired';

export const FORBIDDEN = Symbol('forbidden');

export const whole = (object: KubeObject): KubeObject => object;

/** One reading of a cluster: what was found, and what could not be looked at. */
export class Survey {
  public readonly findings: Finding[] = [];
  public readonly skipped: Skipped[] = [];

  public constructor(
    public readonly desired: Desired,
    public readonly clusters: Clusters,
  ) {}

  public skip(subject: Subject, reason: string): void {
    this.skipped.push(skipped(subject, reason));
  }

  /** A read that RBAC may forbid. `purpose` is then listed as not checked. */
  public async read<T>(
    subject: Subject,
    purpose: string,
    reading: Promise<T>,
  ): Promise<T | typeof FORBIDDEN> {
    try {
      return await reading;
    } catch (error) {
      if (!isRefusal(error, 403)) throw error;
      this.skip(subject, `${purpose}: ${error.reason}`);
      return FORBIDDEN;
    }
  }
}
