import { unchecked, type Subject, type Unchecked } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { liveSubject } from '../../../core/model/live-cluster';
import type { KubeApi } from './api';
import { isRefusal } from './errors';

/** Reads the live side of one cluster, and lists what its user may not read as unchecked. */
export class ClusterReader {
  public readonly unchecked: Unchecked[] = [];

  public constructor(
    public readonly api: KubeApi,
    public readonly desired: Cluster,
  ) {}

  /** If RBAC forbids the request, the result is undefined, and `purpose` is listed as unchecked. */
  public unlessForbidden<T>(purpose: string, request: Promise<T>, subject?: Subject): Promise<T | undefined> {
    return request.catch((error: unknown) => {
      if (!isRefusal(error, 403)) throw error;
      this.unchecked.push(unchecked(subject ?? liveSubject(this.desired), `${purpose}: ${error.reason}`));
      return undefined;
    });
  }
}
