import type { Rule } from '../../../core/model/rule';

export const wrongCluster: Rule = {
  id: 'wrong-cluster',
  stage: 'apply',
  severity: 'error',
  why: "The root Application that is already there syncs another cluster's folder of `dist/`.",
  fix: "Use the right context. After renaming a cluster, change the root's path by hand.",
};
