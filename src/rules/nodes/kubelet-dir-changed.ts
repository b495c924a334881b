import { driverOf } from '../../../charts/drivers/lookup';
import { textAt, unique } from '../../../core/data';
import { presumedKubeletDirs } from '../../../core/kubernetes/kubelet';
import { DEFAULT_KUBELET_DIR } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isWorkload, type Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { withoutTrailingSlash } from '../../../core/text';
import { changedProperty } from '../drivers/release-changes';
import { kubeletKeyOf } from '../../../charts/drivers/driver';

function kubeletDirOf(release: Release, rendered: readonly Resource[]): string | undefined {
  const key = kubeletKeyOf(driverOf(release)?.chart, release.installation.version)?.path;
  if (key === undefined)
    return unique(rendered.filter(isWorkload).flatMap(presumedKubeletDirs)).sort().join(', ') || undefined;
  return withoutTrailingSlash(textAt(release.installation.values, key) ?? DEFAULT_KUBELET_DIR);
}

export const kubeletDirChanged: Rule = {
  id: 'kubelet-dir-changed',
  stage: 'diff',
  severity: 'error',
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
};
