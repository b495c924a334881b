import type { Rule } from '../../../core/rule';

export const missingProvisioner: Rule = {
  id: 'missing-provisioner',
  stage: 'check',
  severity: 'error',
  why: "Nothing in the cluster provides the class's provisioner, so its claims stay Pending. In somebody's manifests it is a warning, since the driver may be installed elsewhere.",
  fix: 'Correct the name or add the driver. For one that is installed in another way, waive this.',
};
