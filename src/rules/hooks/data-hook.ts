import { hookOf, type Hook } from '../../../core/argocd/hooks';
import { sameData } from '../../../core/data';
import { because, describeOutcome, type Cause } from '../../../core/fate/outcome';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import { isApplication, isClaim, isWorkload, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { dataAtRiskOf } from '../data/data-at-risk';

const mountedClaims = (resource: Resource): string[] =>
  isWorkload(resource)
    ? resource.pod.volumes.flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? [])
    : [];

/** Whether it is a claim that only hook Jobs and Pods mount, so that it may be meant to last no longer than they do. */
function isScratch(claim: Resource, { workloads }: Cluster): boolean {
  if (!isClaim(claim)) return false;
  const users = workloads.filter(
    (user) => user.namespace === claim.namespace && mountedClaims(user).includes(claim.name),
  );
  return users.length > 0 && users.every(({ kind, object }) => /^(Job|Pod)$/.test(kind) && hookOf(object));
}

/** Says what is lost with the object. Undefined if it neither holds data nor serves any. */
function lossOf(resource: Resource, cluster: Cluster): string | undefined {
  if (isApplication(resource))
    return resource.cascades ? 'The deletion cascades to all that the Application has made.' : undefined;
  const data = dataAtRiskOf(resource, cluster);
  const isServer = isWorkload(resource) && /^(Deployment|StatefulSet)$/.test(resource.kind);
  const servesData = isServer && (data !== undefined || mountedClaims(resource).length > 0);
  if (servesData && !asStatefulSet(resource.object)?.deletesClaimsWhenDeleted)
    return 'Its claims stay, but what serves their data goes down with it.';
  return data?.holdsData ? data.loss : undefined;
}

function causeOf({ isDeletedOnSuccess, isDeletedBeforeCreation }: Hook): Cause | undefined {
  if (isDeletedOnSuccess) return 'hook-succeeded';
  return isDeletedBeforeCreation ? 'hook' : undefined;
}

function hookWithData(subject: Resource, cluster: Cluster): Risk | undefined {
  const hook = hookOf(subject.object);
  const loss = hook?.runsAtSync && subject.owner && lossOf(subject, cluster);
  if (!hook || !loss) return undefined;
  const mayBeScratch = isScratch(subject, cluster);
  if (mayBeScratch && hook.isDeletedOnSuccess) return undefined;
  const cause = causeOf(hook);
  const event = cause
    ? describeOutcome(because(cause))
    : 'is a hook that Argo CD deletes whenever a sync of its Application fails, for whatever reason';
  return {
    subject,
    states: [subject.owner?.target, cause, mayBeScratch],
    supersededBy: ['object-destroyed'],
    severity: cause && !mayBeScratch ? 'error' : 'warning',
    message: `${subject.target} ${event}. ${loss}${mayBeScratch ? ' Only hooks mount it, so it may be meant as scratch space.' : ''}`,
    hint: 'Take the hook annotations off it, and order it with a sync wave. Prune=false, Delete=false and helm.sh/resource-policy do not protect a hook.',
  };
}

export const dataHook = defineRule('data-hook', 'check', {
  why: "A claim, a database or something else that holds data is a hook, Argo CD's or Helm's. Argo CD runs even a pre-install hook at every sync, and by default deletes it first. One that is deleted only when a sync fails, and a claim that only hooks mount, are warnings. `diff` reports what a change brings.",
  fix: 'Take the hook annotations off, and use a sync wave for the order.',
  cluster: (cluster) => cluster.resources.flatMap((resource) => hookWithData(resource, cluster) ?? []),
  change: (comparison) =>
    comparison.objects.flatMap(({ before, after }) => {
      const risk = after && hookWithData(after, comparison.after);
      const oldRisk = risk && before && hookWithData(before, comparison.before);
      return risk && !sameData(oldRisk?.states, risk.states) ? risk : [];
    }),
});
