import { providedBy } from '../../../charts/drivers/lookup';
import { unique } from '../../../core/data';
import type { Release } from '../../../core/model/release';
import { isStorageClass, isWorkload, type Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { movedSettings } from '../drivers/settings';
import { changedProperty } from '../drivers/release-changes';
import { SYSTEMS } from '../../../systems';

function provisionerRunBy(release: Release, rendered: readonly Resource[]): string | undefined {
  const named = rendered
    .filter(isWorkload)
    .flatMap(({ containers }) => containers.flatMap(({ env }) => env))
    .flatMap(({ name, value }) => (name === 'PROVISIONER_NAME' && value) || []);
  // `movedSettings` tells of these, with the key.
  if (SYSTEMS.some(({ storage }) => storage?.names && storage.charts.includes(release.knownChart ?? '')))
    return undefined;
  return providedBy(release) ?? (unique(named).join(', ') || undefined);
}

export const provisionerChanged: Rule = {
  id: 'provisioner-changed',
  stage: 'diff',
  severity: 'error',
  why: 'Existing volumes name the old provisioner. With that gone, they cannot be deleted or grown, and for CSI not mounted.',
  fix: 'Keep the name, or run both until the old volumes are gone.',
  change: (comparison) => [
    ...comparison.inBoth(isStorageClass).flatMap((pair) => {
      const states = [pair.before.provisioner, pair.after.provisioner] as const;
      // Without recreate the change never lands, and immutable-field says so.
      if (states[0] === states[1] || comparison.fateOf(pair)?.fate !== 'recreated') return [];
      const message = `The provisioner changes from ${states.join(' to ')}. Existing volumes keep the old one, and are cut off if it goes.`;
      const hint = 'Add a class under a new name, and keep the old driver.';
      return { subject: pair.after, states, message, hint };
    }),
    ...changedProperty(comparison, {
      name: 'provisioner',
      of: provisionerRunBy,
      at: ['provisioner'],
      effect: 'Existing volumes name the old one, and are left without a driver.',
      hint: 'Keep the old name, or add a second component and move the claims.',
    }),
    ...movedSettings(comparison, 'names'),
  ],
};
