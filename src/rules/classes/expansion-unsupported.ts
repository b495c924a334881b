import { driverBehind } from '../../../charts/drivers/lookup';
import type { Rule } from '../../../core/model/rule';

export const expansionUnsupported: Rule = {
  id: 'expansion-unsupported',
  stage: 'synth',
  severity: 'warning',
  why: 'The provisioner cannot expand volumes. A resize is accepted and then hangs.',
  fix: 'Remove `allowVolumeExpansion`.',
  cluster: ({ storageClasses, releases, facts }) =>
    storageClasses
      .filter(
        (storageClass) =>
          storageClass.allowVolumeExpansion &&
          driverBehind(storageClass, { releases, facts }).driver?.classes?.canExpand === false,
      )
      .map((subject) => ({
        subject,
        at: ['allowVolumeExpansion'],
        message: `${subject.provisioner} cannot expand volumes: a resize is accepted and then hangs.`,
        hint: `Set allowVolumeExpansion to false${subject.renderedBy ? ', in the values for the class that the chart makes' : ''}.`,
      })),
};
