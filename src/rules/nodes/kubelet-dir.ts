import { kubeletKeyOf } from '../../../charts/drivers/driver';
import { driverOf } from '../../../charts/drivers/lookup';
import { findPath, textAt, unique } from '../../../core/data';
import { unchecked } from '../../../core/finding';
import { presumedKubeletDirs } from '../../../core/kubernetes/kubelet';
import { DEFAULT_KUBELET_DIR } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { withoutTrailingSlash } from '../../../core/text';
import { changedProperty } from '../drivers/settings';

function kubeletDirOf(release: Release, rendered: readonly Resource[]): string | undefined {
  const key = kubeletKeyOf(driverOf(release)?.chart, release.installation.version)?.path;
  if (key === undefined)
    return unique(rendered.filter(isWorkload).flatMap(presumedKubeletDirs)).sort().join(', ') || undefined;
  return withoutTrailingSlash(textAt(release.installation.values, key) ?? DEFAULT_KUBELET_DIR);
}

export const kubeletDirChanged = defineRule('kubelet-dir-changed', 'diff', {
  why: 'If the new directory is not where the kubelet is, pods write to the root disk of their node.',
  fix: "Compare it with the kubelet's `--root-dir`, and drain nodes as the driver restarts.",
  change: (comparison) =>
    changedProperty(comparison, {
      name: 'kubelet directory',
      of: kubeletDirOf,
      effect:
        "Existing mounts stay in the old one, and unless the kubelet is really there, pods write to their node's root disk.",
      hint: "Compare it with the kubelet's --root-dir, and drain each node as its driver restarts.",
    }),
});

export const kubeletDirMismatch = defineRule('kubelet-dir-mismatch', 'check', {
  why: 'A node pod mounts volumes where the kubelet does not look. Pods start, and write to the root disk of their node.',
  fix: "Give the chart the cluster's kubelet directory, or correct `kubeletDir`.",
  cluster: ({ workloads, facts: { kubeletDir } }) =>
    workloads.flatMap((subject) => {
      const { target, renderedBy } = subject;
      const wrong = presumedKubeletDirs(subject).filter((dir) => dir !== kubeletDir);
      if (wrong.length === 0) return [];
      const reason = `${target} takes the kubelet to be in ${wrong.join(' and ')}. Pass --distribution or --kubelet-dir to check that.`;
      if (kubeletDir === '') return unchecked(subject, reason);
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
});
