import { sameData } from '../../../core/data';
import { isStorageClass } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';

export const mountOptionsChanged: Rule = {
  id: 'mount-options-changed',
  stage: 'diff',
  severity: 'warning',
  why: "A class's mount options are copied into each volume when it is made, so a change reaches only new volumes.",
  fix: 'Patch `spec.mountOptions` of the existing volumes, and restart their pods.',
  change: (comparison) =>
    comparison
      .inBoth(isStorageClass)
      .filter(({ before, after }) => !sameData(before.mountOptions, after.mountOptions))
      .map(({ before, after }) => ({
        subject: after,
        states: [before.mountOptions, after.mountOptions],
        at: ['mountOptions'],
        message: 'The mount options change, for new volumes only.',
        hint: 'To reach existing volumes, patch their spec.mountOptions and restart their pods.',
      })),
};
