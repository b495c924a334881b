import type { Rule } from '../../../core/rule';

export const pendingClaims: Rule = {
  id: 'pending-claims',
  stage: 'status',
  severity: 'warning',
  why: 'Claims have no volume, so their pods cannot start. Those that only wait for a first pod do not count.',
  fix: '`kubectl describe pvc` shows what the provisioner says.',
};
