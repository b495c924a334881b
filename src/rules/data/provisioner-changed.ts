import { driverOf, providedBy } from '../../../charts/drivers/lookup';
import { unique } from '../../../core/data';
import type { Release } from '../../../core/model/release';
import { isStorageClass, isWorkload, type Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { RENAMED } from '../../../systems/common/system';
import { changedProperty } from '../drivers/release-changes';
import { lostItems, systemSettings } from '../drivers/settings';

const OF_CLASS = {
  key: 'provisioner',
  label: 'the provisioner',
  effect: 'Existing volumes keep the old one, and are cut off if it goes.',
  safeWay: 'Add a class under a new name, and keep the old driver.',
};

/** The provisioner that a release runs, for a system that does not say which of its values name it. */
function provisionerRunBy(release: Release, rendered: readonly Resource[]): string | undefined {
  if (driverOf(release)?.system?.storage?.names) return undefined;
  const named = rendered
    .filter(isWorkload)
    .flatMap(({ containers }) => containers.flatMap(({ env }) => env))
    .flatMap(({ name, value }) => (name === 'PROVISIONER_NAME' && value) || []);
  return providedBy(release) ?? (unique(named).join(', ') || undefined);
}

export const provisionerChanged = defineRule('provisioner-changed', 'diff', {
  why: 'Existing volumes name the old provisioner. With that gone, they cannot be deleted or grown, and for CSI not mounted.',
  fix: 'Keep the name, or run both until the old volumes are gone.',
  change(comparison) {
    const classes = comparison.inBoth(isStorageClass).map(({ before, after }) => ({
      before: { subject: before, values: before.object },
      after: { subject: after, values: after.object },
      settings: [OF_CLASS],
      mayBeRefused: true,
    }));
    const { effect, safeWay: hint } = RENAMED;
    return [
      ...lostItems([...classes, ...systemSettings(comparison, 'names')], comparison),
      ...changedProperty(comparison, {
        name: 'provisioner',
        of: provisionerRunBy,
        at: ['provisioner'],
        effect,
        hint,
      }),
    ];
  },
});
