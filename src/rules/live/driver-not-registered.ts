import type { Rule } from '../../../core/rule';

export const driverNotRegistered: Rule = {
  id: 'driver-not-registered',
  stage: 'status',
  severity: 'error',
  why: 'A node that should run the CSI driver has not registered it. No pod there can mount its volumes.',
  fix: "Look at the driver's pod on that node. If every node is affected, check `kubeletDir`.",
};
