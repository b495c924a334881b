import type { Rule } from '../../../core/rule';

export const unhealthyApplication: Rule = {
  id: 'unhealthy-application',
  stage: 'status',
  severity: 'error',
  why: 'The Application is not Synced and Healthy for its present spec. It is a warning while one without automated sync waits for somebody to sync it.',
  fix: "The finding has Argo CD's message.",
};
