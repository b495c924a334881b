import type { Rule } from '../../../core/model/rule';

export const applyRejected: Rule = {
  id: 'apply-rejected',
  stage: 'apply',
  severity: 'error',
  why: 'The API server or an admission policy refuses the object, or the object is being deleted.',
  fix: "The finding has the server's reason.",
};
