import type { Rule } from '../../../core/rule';

export const duplicateName: Rule = {
  id: 'duplicate-name',
  stage: 'input',
  severity: 'error',
  why: 'Two objects, releases or clusters have one name, so one would overwrite the other.',
  fix: 'Rename one. Clusters that share an Argo CD need different name prefixes and destinations.',
};
