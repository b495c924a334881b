import type { Rule } from '../../../core/model/rule';

export const leftOverClass: Rule = {
  id: 'left-over-class',
  stage: 'status',
  severity: 'info',
  why: 'Argo CD never deletes a class, so one that has left `dist/` stays, and still takes claims.',
  fix: 'Delete it by hand once nothing uses it.',
  live: ({ classes }) =>
    classes
      .filter(({ state }) => state === 'left over')
      .map(({ subject, kind, name }) => ({
        subject,
        message: `${kind} ${name} has left dist/ and is still in the cluster, where it can be used.`,
        hint: 'Argo CD never deletes it. Delete it by hand once nothing uses it.',
      })),
};
