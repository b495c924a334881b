import type { Severity } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Release } from '../../../core/model/release';

/** Under `type: helm`, a class that a driver makes by itself stops `check`, and keeps nobody from generating. */
export function severityOfHidden({ application }: Release, { renders }: Cluster): Severity {
  return application.component?.type === 'helm' && renders.length === 0 ? 'warning' : 'error';
}
