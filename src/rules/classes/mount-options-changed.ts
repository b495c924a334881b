import { sameData, textsAt } from '../../../core/data';
import type { Rule } from '../../../core/rule';

export const mountOptionsChanged: Rule = {
  id: 'mount-options-changed',
  stage: 'diff',
  severity: 'warning',
  why: "A class's mount options are copied into each volume when it is made, so a change reaches only new volumes.",
  fix: 'Patch `spec.mountOptions` of the existing volumes, and restart their pods.',
  change: (comparison) =>
    comparison.inBoth('StorageClass').flatMap(({ before, after }) => {
      const states = [textsAt(before.object, 'mountOptions'), textsAt(after.object, 'mountOptions')] as const;
      if (sameData(...states)) return [];
      return {
        subject: after,
        states,
        at: ['mountOptions'],
        message: 'The mount options change, for new volumes only.',
        hint: 'To reach existing volumes, patch their spec.mountOptions and restart their pods.',
      };
    }),
};
