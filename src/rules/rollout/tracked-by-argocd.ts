import type { Rule } from '../../../core/model/rule';

export const trackedByArgocd: Rule = {
  id: 'tracked-by-argocd',
  stage: 'apply',
  severity: 'error',
  why: 'Another Application syncs the object, or Argo CD syncs it from Git and the change is not pushed. It would be undone.',
  fix: 'Take the object out of the other Application without pruning it, or push the change.',
};
