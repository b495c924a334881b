import type { Rule } from '../../../core/rule';

export const podSecurity: Rule = {
  id: 'pod-security',
  stage: 'check',
  severity: 'error',
  why: "The namespace's Pod Security level forbids the pods. The sync succeeds, and no pod is ever created.",
  fix: 'Label the namespace `pod-security.kubernetes.io/enforce: privileged`, or use another namespace.',
};
