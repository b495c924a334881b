import type { Rule } from '../../../core/model/rule';
import { enabledErasers } from './settings';

export const erasureEnabled: Rule = {
  id: 'erasure-enabled',
  stage: 'diff',
  severity: 'error',
  why: "A setting is turned on that lets a storage system erase data, such as Ceph's `cleanupPolicy` or Longhorn's `deletingConfirmationFlag`. It is a warning for a system that is only now installed, and where only leftovers are erased.",
  fix: 'Leave it off, or waive this as the first step of a planned removal.',
  change: enabledErasers,
};
