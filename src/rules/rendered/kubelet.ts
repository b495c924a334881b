import { driverOf } from '../../../charts/drivers/lookup';
import type { Cluster } from '../../../core/cluster';
import { findPath } from '../../../core/data';
import { skipped, type Finding, type Skipped } from '../../../core/finding';
import { presumedKubeletDirs } from '../../../core/kubernetes/kubelet';
import { isWorkload } from '../../../core/resource';
import { legacyFinding } from '../legacy';

/** `facts.kubeletDir` is empty when nobody has said what it is. */
export function kubeletMismatches({ resources, facts: { kubeletDir } }: Cluster): (Finding | Skipped)[] {
  return resources.filter(isWorkload).flatMap((workload): (Finding | Skipped)[] => {
    const resource = workload;
    const wrong = presumedKubeletDirs(workload).filter((dir) => dir !== kubeletDir);
    if (wrong.length === 0) return [];
    if (kubeletDir === '')
      return [
        skipped(
          resource,
          `It takes the kubelet to be in ${wrong.join(' and ')}. Pass --distribution or --kubelet-dir to check that.`,
        ),
      ];
    const cause = findPath(
      resource.renderedBy?.values,
      (scalar) => typeof scalar === 'string' && wrong.some((dir) => scalar.startsWith(dir)),
    );
    const key = driverOf(resource.renderedBy)?.chart?.kubeletDir?.path ?? "the chart's key for it";
    return [
      legacyFinding('kubelet-dir-mismatch', resource, {
        at: cause && ['values', ...cause],
        message: `The pods use ${wrong.join(' and ')}, but the cluster's kubelet is in ${kubeletDir}. Data would land on the nodes' root disks.`,
        hint: `Set ${key} to ${kubeletDir} in the values, or correct the cluster's kubelet directory.`,
      }),
    ];
  });
}
