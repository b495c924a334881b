import type { Rule } from '../../../core/model/rule';

export const missingObject: Rule = {
  id: 'missing-object',
  stage: 'status',
  severity: 'error',
  why: 'An Application or a class of `dist/` is not in the cluster.',
  fix: 'Push `dist/`. On a new cluster, run `stowage apply`.',
  live: ({ applications, classes }) =>
    [...applications, ...classes]
      .filter(({ state }) => state === 'missing')
      .map(({ subject, kind, name }) => ({
        subject,
        message: `The cluster has no ${kind} ${name}.`,
        hint: 'Push dist/ and let Argo CD sync. On a new cluster, run `stowage apply`.',
      })),
};
