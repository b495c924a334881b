import { driverOf, providedBy } from '../../../charts/drivers/lookup';
import { unique } from '../../../core/data';
import { inBoth } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Release } from '../../../core/model/release';
import { isStorageClass } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { RENAMED } from '../../../systems/common/system';
import { lostItems, systemSettings } from '../drivers/settings';
import type { LocatedSetup } from '../drivers/setups';

const OF_CLASS = {
  key: 'provisioner',
  label: 'the provisioner',
  effect: 'Existing volumes keep the old one, and are cut off if it goes.',
  safeWay: 'Add a class under a new name, and keep the old driver.',
};
const OF_RELEASE = { key: 'provisioner', prop: 'provisioner', label: 'The provisioner', ...RENAMED };

/** The provisioner that a release runs, for a system that does not say which of its values name it. */
function setupOf(release: Release, { workloads }: Cluster): LocatedSetup {
  if (driverOf(release)?.system?.storage?.names) return { subject: release, values: {} };
  const named = workloads
    .filter(({ renderedBy }) => renderedBy === release)
    .flatMap(({ containers }) => containers.flatMap(({ env }) => env))
    .flatMap(({ name, value }) => (name === 'PROVISIONER_NAME' && value) || []);
  const provisioner = providedBy(release) ?? (named.length > 0 ? unique(named) : undefined);
  return { subject: release, release, values: { provisioner } };
}

export const provisionerChanged: Rule = {
  id: 'provisioner-changed',
  stage: 'diff',
  severity: 'error',
  why: 'Existing volumes name the old provisioner. With that gone, they cannot be deleted or grown, and for CSI not mounted.',
  fix: 'Keep the name, or run both until the old volumes are gone.',
  change(comparison) {
    const classes = comparison.inBoth(isStorageClass).map(({ before, after }) => ({
      before: { subject: before, values: before.object },
      after: { subject: after, values: after.object },
      settings: [OF_CLASS],
      mayBeRefused: true,
    }));
    const releases = inBoth(comparison.releases).map(({ before, after }) => ({
      before: setupOf(before, comparison.before),
      after: setupOf(after, comparison.after),
      settings: [OF_RELEASE],
    }));
    return lostItems([...classes, ...releases, ...systemSettings(comparison, 'names')], comparison);
  },
};
