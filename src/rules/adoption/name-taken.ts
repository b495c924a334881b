import type { Rule } from '../../../core/model/rule';

export const nameTaken: Rule = {
  id: 'name-taken',
  stage: 'adopt',
  severity: 'error',
  why: "An Application or project has the name of one of Stowage's own. The first sync would overwrite it, and prune all that it holds and `dist/` lacks.",
  fix: 'Delete it without cascading, and sync what else it holds under another name, before the first sync.',
};
