import type { Rule } from '../../../core/model/rule';

export const kubeletDirUnsupported: Rule = {
  id: 'kubelet-dir-unsupported',
  stage: 'synth',
  severity: 'error',
  why: 'This chart version cannot be told the kubelet directory. Every claim would land on the root disk of its node.',
  fix: 'Upgrade the chart. For a wrapper or a chart in Git, set `source.chartVersion`.',
};
