import { firstMerge, PROTECTIONS } from '../../../core/advice';
import { isArgocd } from '../../../core/argocd/application';
import { keepsApplications } from '../../../core/argocd/settings';
import { groupBy, sameData, unique } from '../../../core/data';
import { pruningClaimantOf } from '../../../core/fate';
import { excludedBy, newTrackingLabel } from '../../../core/fate/settings';
import { inBoth, isChanged, type Pair } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { count } from '../../../core/text';
import { dataAtRiskOf, severityOfLoss } from '../data/data-at-risk';

function takenByLabel({ before, after }: Required<Pair<Resource>>, comparison: Comparison): Risk | [] {
  const claimant = pruningClaimantOf(before, comparison.transition)?.object.metadata.name;
  if (claimant === undefined) return [];
  const label = newTrackingLabel(comparison.transition.settings);
  const data = dataAtRiskOf(before, comparison.before);
  const wasKnown = comparison.before.settings.tracking !== undefined;
  const whyUncertain = wasKnown ? '' : ' Git does not show how Argo CD has tracked so far.';
  return {
    subject: after,
    states: [label, claimant],
    severity: wasKnown && data?.holdsData ? severityOfLoss(data) : 'warning',
    supersedes: ['object-destroyed'],
    message: `Argo CD will track by the label ${label}, which is ${claimant} on ${after.target}. Application/${claimant} takes the object for its own, and may prune it before ${before.owner?.target} has synced it.${whyUncertain}${data ? ` ${data.loss}` : ''}`,
    hint: `Keep the tracking as it is, or ${firstMerge(`gives the object ${PROTECTIONS}`)}.`,
  };
}

export const trackingChanged = defineRule('tracking-changed', 'diff', {
  why: 'Argo CD starts to track by a label, or by another label, and an object has that label with the name of another Application, which then prunes it. It is a warning if the object holds no data, or if Git does not show the earlier setting.',
  fix: `Keep the tracking as it is, or ${firstMerge(`gives the object ${PROTECTIONS}`)}.`,
  change: (comparison) =>
    newTrackingLabel(comparison.transition.settings)
      ? inBoth(comparison.objects).flatMap((pair) => takenByLabel(pair, comparison))
      : [],
});

/** One finding for each kind. */
function excludedKinds(resources: readonly Resource[], { settings }: Cluster): Risk[] {
  const excluded = resources.filter((resource) => excludedBy(resource, settings));
  return Array.from(groupBy(excluded, ({ kind }) => kind).values(), ([subject, ...others]) => ({
    subject,
    faults: [subject.kind],
    message: `${excludedBy(subject, settings)} in Argo CD's settings leaves out the kind ${subject.kind}. Argo CD does not create, update or prune ${subject.target}${others.length > 0 ? ` and ${count(others.length, 'other object')}` : ''}.`,
    hint: 'Let Argo CD see the kind, or manage these objects in another way.',
  }));
}

function changedExclusions({ before, after, objects }: Comparison): Risk[] {
  const hasNewFilters = !sameData(before.settings.filters, after.settings.filters);
  const reached = objects.filter(
    (pair) => isChanged(pair) || (hasNewFilters && pair.before && !excludedBy(pair.before, before.settings)),
  );
  const uncovered = (hasNewFilters && after.settings.filters ? inBoth(objects) : []).filter(
    (pair) =>
      excludedBy(pair.before, before.settings) &&
      !excludedBy(pair.after, after.settings) &&
      dataAtRiskOf(pair.after)?.holdsData,
  );
  return [
    ...excludedKinds(
      reached.flatMap((pair) => pair.after ?? []),
      after,
    ),
    ...unique(uncovered, (pair) => pair.after.kind).map(({ after: subject }) => ({
      subject,
      message: `Argo CD's settings no longer leave out the kind ${subject.kind}. It may now prune the objects of that kind that left Git in the meantime.`,
      hint: `Look for such objects in the cluster first, and give those to keep ${PROTECTIONS}.`,
    })),
  ];
}

export const kindExcluded = defineRule('kind-excluded', 'check', {
  severity: 'warning',
  why: '`resource.exclusions` or `resource.inclusions` hides the kind of an object in Git from Argo CD, so no change to it reaches the cluster. `diff` also warns when Argo CD starts to manage an excluded kind that holds data.',
  fix: 'Let Argo CD see the kind, or manage these objects in another way.',
  cluster: (cluster) => excludedKinds(cluster.resources, cluster),
  change: (comparison) =>
    (comparison.before.settings.filters ?? comparison.after.settings.filters)
      ? changedExclusions(comparison)
      : [],
});

export const setPolicyLifted = defineRule('set-policy-lifted', 'diff', {
  severity: 'warning',
  why: 'The policy of the ApplicationSet controller kept the Applications that a set no longer generates, and now deletes them, also those that the set dropped earlier.',
  fix: 'Compare the Applications of the set in the cluster with those that it generates, before you merge.',
  change: ({ before, after, objects }) =>
    inBoth(objects)
      .filter(({ after: { object } }) => isArgocd(object, 'ApplicationSet') && after.settings.setPolicy)
      .filter(
        ({ before: { object } }) =>
          keepsApplications(object, before.settings) && !keepsApplications(object, after.settings),
      )
      .map(({ after: subject }) => ({
        subject,
        message: `Under the controller's new policy, ${subject.target} deletes the Applications that it no longer generates, also those that it dropped earlier.`,
        hint: 'Compare its Applications in the cluster with those that it generates, before you merge.',
      })),
});
