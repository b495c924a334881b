import type { Rule } from '../../../core/rule';

export const orphanedVolumes: Rule = {
  id: 'orphaned-volumes',
  stage: 'status',
  severity: 'warning',
  why: 'Volumes name a class that `dist/` no longer has. Without the class they cannot be expanded, and some provisioners cannot delete them.',
  fix: 'Put the class back until the data has moved. A volume cannot change its class.',
};
