import { asApplication, isArgocd } from '../argocd/application';
import { IN_CLUSTER, isLocal } from '../argocd/names';
import { excludingKey, type ArgocdSettings } from '../argocd/settings';
import { getOwn, groupBy, listAt } from '../data';
import { groupKindOf } from '../kubernetes/object';
import { once } from '../read';
import type { ManagedObject, Transition } from './transition';

/** The key of the settings that hides an object from the Argo CD that would sync it. */
export function excludedBy({ object, owner }: ManagedObject, settings: ArgocdSettings): string | undefined {
  if (!owner || !settings.filters) return undefined;
  const { destination } = asApplication(owner.object);
  const server = isLocal(destination) ? IN_CLUSTER.server : (destination.server ?? owner.namedServer);
  return excludingKey(settings, groupKindOf(object), owner.standIn ? undefined : server);
}

/** A sync may come before or after new settings take effect, so an exclusion holds only if both sides have it. */
export const isExcluded = (live: ManagedObject, { settings }: Transition): boolean =>
  [settings.before, settings.after].every((side) => excludedBy(live, side) !== undefined);

/** The label that Argo CD starts to track by, if it has not written that label so far. */
export function newTrackingLabel({ before, after }: Transition['settings']): string | undefined {
  if (after.tracking?.method !== 'label') return undefined;
  const { label } = after.tracking;
  return before.tracking?.label === label && before.tracking.method?.endsWith('label') ? undefined : label;
}

const applicationsByName = once(({ pairs }: Transition) =>
  groupBy(
    pairs.flatMap(({ after }) => (after && isArgocd(after.object, 'Application') ? after : [])),
    ({ object }) => object.metadata.name,
  ),
);

/**
 * The other Applications that take a live object for their own under the new tracking label. The object still has that label as
 * its manifest sets it, and charts set it to the name of their release.
 */
export function claimantsOf(live: ManagedObject, transition: Transition): ManagedObject[] {
  const label = newTrackingLabel(transition.settings);
  const name = label && getOwn(live.object.metadata.labels, label);
  if (!name || !live.owner || name === live.owner.object.metadata.name) return [];
  if (listAt(live.object, 'metadata.ownerReferences').length > 0) return [];
  const newOwner = transition.pairOf(live)?.after?.owner;
  return name === newOwner?.object.metadata.name ? [] : (applicationsByName(transition).get(name) ?? []);
}
