import { PROTECTIONS } from '../../../core/advice';
import { splitOptions, SYNC_OPTIONS } from '../../../core/argocd/names';
import { ARGOCD_LABEL, INSTANCE_LABEL } from '../../../core/argocd/tracking';
import { getOwn } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { isBefore } from '../../../core/versions';
import { claimSetsOf, reclaimOfClasses } from '../data/reclaim';

/** The labels by which Argo CD may track objects; its chart sets the second label. Empty if it tracks by annotation. */
function trackingLabels({ settings: { tracking }, facts }: Cluster): string[] {
  if (tracking) return tracking.method === 'label' ? [tracking.label] : [];
  return isBefore(facts.argocd.version, '3.0') ? [INSTANCE_LABEL, ARGOCD_LABEL] : [];
}

function prunedClaims(subject: Resource, cluster: Cluster): Observation[] {
  for (const { unowned, areDeleted, className } of claimSetsOf(subject, cluster)) {
    if (!unowned || splitOptions(unowned.annotations[SYNC_OPTIONS]).includes('Prune=false')) continue;
    const label = trackingLabels(cluster).find((key) =>
      cluster.applications.some(({ name }) => name === getOwn(unowned.labels, key)),
    );
    if (!label) continue;
    const message = `${subject.target} puts the label ${label} on claims that ${areDeleted === undefined ? 'may ' : ''}have no owner. An Argo CD that tracks by that label, as 2.x does by default, takes them for objects that left Git, and prunes them. ${reclaimOfClasses([className], cluster)}`;
    const hint = `Take the label out of the claim template, give the template ${PROTECTIONS}, or have Argo CD track by annotation. A changed template may not reach existing claims, so change those by hand too.`;
    return [{ subject, message, hint }];
  }
  return [];
}

export const claimsPruned = defineRule('claims-pruned', 'check', {
  severity: 'warning',
  why: "An operator makes claims that have no owner and have an Application's tracking label. An Argo CD that tracks by label, as 2.x does unless told otherwise, prunes them. The claims of a StatefulSet are safe.",
  fix: 'Take the label out of the claim template, give the template `Prune=false,Delete=false`, or track by annotation.',
  cluster: (cluster) =>
    trackingLabels(cluster).length > 0
      ? cluster.resources.flatMap((resource) => prunedClaims(resource, cluster))
      : [],
  change: ({ before, after, objects }) =>
    objects.flatMap((pair) => {
      const isKnown = pair.before && prunedClaims(pair.before, before).length > 0;
      return pair.after && !isKnown ? prunedClaims(pair.after, after) : [];
    }),
});
