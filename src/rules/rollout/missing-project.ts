import type { Rule } from '../../../core/model/rule';

export const missingProject: Rule = {
  id: 'missing-project',
  stage: 'apply',
  severity: 'error',
  why: '`project.existing` names an AppProject that is not in the cluster, so Argo CD would refuse the Application.',
  fix: 'Create the project, or remove `project.existing`.',
};
