import { hookOf } from '../../../core/argocd/hooks';
import { holdsVolumes } from '../../../core/kubernetes/stateful-set';
import type { Resource } from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';

/** A hook with a new name for each run is a known idiom, and harmless unless it holds data. */
function unstableObjects(resources: readonly Resource[]): Observation[] {
  return resources.flatMap((resource) => {
    const holdsData = resource.hasUnstableIdentity && holdsVolumes(resource.object);
    if (!resource.hasUnstableIdentity || (!holdsData && hookOf(resource.object))) return [];
    const message = `The identity of ${resource.target} depends on the clock, on chance or on the commit. Whenever Argo CD renders the chart anew, it takes this for another object${holdsData ? ', which starts empty' : ''}.`;
    const hint =
      "Give it a fixed name through the chart's values. If it already runs, use the name that it has in the cluster now: under any other, the old one is pruned.";
    return { subject: resource, message, hint };
  });
}

export const unstableName: Rule = {
  id: 'unstable-name',
  stage: 'check',
  severity: 'error',
  why: "An object's name, namespace or presence depends on the clock or on chance, or that of one with data on `$ARGOCD_APP_REVISION`. Argo CD renders a chart anew at least daily, prunes the old object and makes another: a claim then starts empty. `diff` reports this too.",
  fix: "Set the name in the chart's values, or switch the object off and bring your own.",
  cluster: ({ resources }) => unstableObjects(resources),
  change: ({ after }) => unstableObjects(after.resources.filter((resource) => !after.isContext(resource))),
};
