import type { Rule } from '../../../core/model/rule';

export const oldOwner: Rule = {
  id: 'old-owner',
  stage: 'adopt',
  severity: 'warning',
  why: 'Whatever syncs the adopted objects today prunes them when their files go, and an Application with a finalizer takes its driver along. It is an info when no such owner or finalizer shows in the input.',
  fix: 'Turn its automated sync off, let Stowage sync, and only then remove the old files.',
};
