import { driverOf } from '../../../charts/drivers/lookup';
import { findPath } from '../../../core/data';
import { unchecked } from '../../../core/finding';
import { presumedKubeletDirs } from '../../../core/kubernetes/kubelet';
import type { Rule } from '../../../core/model/rule';

export const kubeletDirMismatch: Rule = {
  id: 'kubelet-dir-mismatch',
  stage: 'check',
  severity: 'error',
  why: 'A node pod mounts volumes where the kubelet does not look. Pods start, and write to the root disk of their node.',
  fix: "Give the chart the cluster's kubelet directory, or correct `kubeletDir`.",
  cluster: ({ workloads, facts: { kubeletDir } }) =>
    workloads.flatMap((subject) => {
      const { target, renderedBy } = subject;
      const wrong = presumedKubeletDirs(subject).filter((dir) => dir !== kubeletDir);
      if (wrong.length === 0) return [];
      const unknown = `${target} takes the kubelet to be in ${wrong.join(' and ')}. Pass --distribution or --kubelet-dir to check that.`;
      if (kubeletDir === '') return unchecked(subject, unknown);
      const cause = findPath(renderedBy?.values, (value) =>
        wrong.some((dir) => String(value).startsWith(dir)),
      );
      const key = driverOf(renderedBy)?.chart?.kubeletDir?.path ?? "the chart's key for it";
      return {
        subject,
        at: cause && ['values', ...cause],
        message: `The pods use ${wrong.join(' and ')}, but the cluster's kubelet is in ${kubeletDir}. Data would land on the nodes' root disks.`,
        hint: `Set ${key} to ${kubeletDir} in the values, or correct the cluster's kubelet directory.`,
      };
    }),
};
