import { driverBehind } from '../../../charts/drivers/lookup';
import { sameData } from '../../../core/data';
import { isStorageClass } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';

export const expansionUnsupported = defineRule('expansion-unsupported', 'synth', {
  severity: 'warning',
  why: 'The provisioner cannot expand volumes. A resize is accepted and then hangs.',
  fix: 'Remove `allowVolumeExpansion`.',
  cluster: (cluster) =>
    cluster.storageClasses.flatMap((subject) => {
      const cannotExpand =
        subject.allowVolumeExpansion && driverBehind(subject, cluster).driver?.classes?.canExpand === false;
      const message = `${subject.provisioner} cannot expand volumes: a resize is accepted and then hangs.`;
      const hint = `Set allowVolumeExpansion to false${subject.renderedBy ? ', in the values for the class that the chart makes' : ''}.`;
      return cannotExpand ? { subject, at: ['allowVolumeExpansion'], message, hint } : [];
    }),
});

export const mountOptionsChanged = defineRule('mount-options-changed', 'diff', {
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
});
