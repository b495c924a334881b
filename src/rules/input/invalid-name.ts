import type { Rule } from '../../../core/rule';

export const invalidName: Rule = {
  id: 'invalid-name',
  stage: 'input',
  severity: 'error',
  why: 'Kubernetes, Helm or Argo CD would refuse the name or label, or Stowage reserves it (`default`, `storage-*`).',
  fix: 'Rename it. Most names take lower-case letters, digits and hyphens.',
};
