import type { Rule } from '../../../core/model/rule';

export const timedOut: Rule = {
  id: 'timed-out',
  stage: 'apply',
  severity: 'error',
  why: 'An Application was not Synced and Healthy for its present spec in time, or a CRD or namespace never came.',
  fix: 'Look for the cause with `stowage status`. If it is only slow, raise `sync.timeout` or `--timeout`.',
};
