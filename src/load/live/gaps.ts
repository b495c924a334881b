import { unchecked, type Unchecked, type Subject } from '../../../core/finding';
import { isRefusal } from './errors';

/** What could not be read of a cluster, with the reasons. */
export class Gaps {
  public readonly all: Unchecked[] = [];

  public add(subject: Subject, reason: string): void {
    this.all.push(unchecked(subject, reason));
  }

  /** Gives nothing for a read that RBAC forbids, and lists `purpose` as not checked. */
  public unlessForbidden<T>(subject: Subject, purpose: string, reading: Promise<T>): Promise<T | undefined> {
    return reading.catch((error: unknown) => {
      if (!isRefusal(error, 403)) throw error;
      this.add(subject, `${purpose}: ${error.reason}`);
      return undefined;
    });
  }
}
