import type { Rule } from '../../../core/rule';

export const tooFewNodes: Rule = {
  id: 'too-few-nodes',
  stage: 'status',
  severity: 'error',
  why: 'A controller has more replicas than there are nodes for it, so some never run. It is a warning when the replicas can share a node.',
  fix: 'Lower the replicas, add nodes, or loosen the selector, affinity or tolerations.',
};
