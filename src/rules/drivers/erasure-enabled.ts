import type { Comparison } from '../../../core/model/comparison';
import { defineRule } from '../../../core/model/rule';
import { setupPairs, toRisks, type SettingChange } from './settings';
import { itemsOf, setupsOf } from './setups';

function enabledErasers(comparison: Comparison): SettingChange[] {
  return setupPairs(comparison).flatMap(({ before, after }) =>
    (after.storage.erasers ?? []).flatMap((eraser) => {
      const oldSetups = setupsOf(comparison.before).filter(({ storage }) => storage === after.storage);
      const wasOn = (before ? [before] : oldSetups).some((setup) => itemsOf(eraser, setup)?.length);
      const newItems = itemsOf(eraser, after) ?? [];
      if (wasOn || newItems.length === 0) return [];
      // A system that this change installs has nothing to lose yet.
      const isNew = oldSetups.length === 0 && comparison.after.isComplete;
      const setting = isNew ? { ...eraser, severity: 'warning' as const } : eraser;
      return { after, setting, oldItems: [], newItems, event: 'is turned on' };
    }),
  );
}

export const erasureEnabled = defineRule('erasure-enabled', 'diff', {
  why: "A setting is turned on that lets a storage system erase data, such as Ceph's `cleanupPolicy` or Longhorn's `deletingConfirmationFlag`. It is a warning for a system that is only now installed, and where only leftovers are erased.",
  fix: 'Leave it off, or waive this as the first step of a planned removal.',
  change: (comparison) => toRisks(enabledErasers(comparison)),
});
