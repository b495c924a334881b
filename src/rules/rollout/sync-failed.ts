import type { Rule } from '../../../core/model/rule';

export const syncFailed: Rule = {
  id: 'sync-failed',
  stage: 'apply',
  severity: 'error',
  why: 'Argo CD refuses the spec, cannot render it, has used up its retries, or finds the result Degraded.',
  fix: "Remove the cause in Argo CD's message and run again.",
};
