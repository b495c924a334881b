import type { Rule } from '../../../core/rule';

export const kubeletDirMismatch: Rule = {
  id: 'kubelet-dir-mismatch',
  stage: 'check',
  severity: 'error',
  why: 'A node pod mounts volumes where the kubelet does not look. Pods start, and write to the root disk of their node.',
  fix: "Give the chart the cluster's kubelet directory, or correct `kubeletDir`.",
};
