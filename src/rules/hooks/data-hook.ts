import { firstMerge, PROTECTIONS } from '../../../core/advice';
import { hookOf, type Hook } from '../../../core/argocd/hooks';
import { isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { sameData } from '../../../core/data';
import { differences } from '../../../core/differences';
import { because, describeOutcome, type Cause } from '../../../core/fate/outcome';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { mountedClaims } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import { isApplication, isClaim, isVolume, isWorkload, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { dataAtRiskOf } from '../data/data-at-risk';

const claimsMountedBy = (resource: Resource): string[] =>
  isWorkload(resource) ? mountedClaims(resource) : [];

/** Whether only hook Jobs and Pods mount this claim. Such a claim may be meant to be deleted with them. */
function isScratch(claim: Resource, { workloads }: Cluster): boolean {
  if (!isClaim(claim)) return false;
  const users = workloads.filter(
    (user) => user.namespace === claim.namespace && claimsMountedBy(user).includes(claim.name),
  );
  return users.length > 0 && users.every(({ kind, object }) => /^(Job|Pod)$/.test(kind) && hookOf(object));
}

/** Says what is lost with the object. Undefined if it neither holds data nor serves any. */
function lossOf(resource: Resource, cluster: Cluster): string | undefined {
  if (isApplication(resource))
    return resource.cascades
      ? 'The deletion cascades to every object that the Application manages.'
      : undefined;
  const data = dataAtRiskOf(resource, cluster);
  const isServer = isWorkload(resource) && /^(Deployment|StatefulSet)$/.test(resource.kind);
  const servesData = isServer && (data !== undefined || claimsMountedBy(resource).length > 0);
  if (servesData && !asStatefulSet(resource.object)?.deletesClaimsWhenDeleted)
    return 'Its claims stay, but their data is unavailable while it is deleted.';
  return data?.holdsData ? data.loss : undefined;
}

function causeOf({ isDeletedOnSuccess, isDeletedBeforeCreation }: Hook): Cause | undefined {
  if (isDeletedOnSuccess) return 'hook-succeeded';
  return isDeletedBeforeCreation ? 'hook' : undefined;
}

function hookWithData(subject: Resource, cluster: Cluster): Risk | undefined {
  const hook = hookOf(subject.object);
  if (!hook?.runsAtSync || !subject.owner) return undefined;
  const loss = lossOf(subject, cluster);
  if (!loss) return undefined;
  const mayBeScratch = isScratch(subject, cluster);
  if (mayBeScratch && hook.isDeletedOnSuccess) return undefined;
  const cause = causeOf(hook);
  const event = cause
    ? describeOutcome(because(cause))
    : 'is a hook that Argo CD deletes whenever a sync of its Application fails, for whatever reason';
  return {
    subject,
    states: [subject.owner.target, cause, mayBeScratch],
    supersededBy: ['object-destroyed'],
    severity: cause && !mayBeScratch ? 'error' : 'warning',
    message: `${subject.target} ${event}. ${loss}${mayBeScratch ? ' Only hooks mount it, so it may be meant as scratch space.' : ''}`,
    hint: 'Take the hook annotations off it, and order it with a sync wave. Prune=false, Delete=false and helm.sh/resource-policy do not protect a hook.',
  };
}

export const dataHook = defineRule('data-hook', 'check', {
  why: "A claim, a database or something else that holds data is a hook, Argo CD's or Helm's. Argo CD runs even a pre-install hook at every sync, and by default deletes it first. It is a warning if the hook is deleted only when a sync fails, or if it is a claim that only hooks mount. `diff` reports the cases that a change introduces.",
  fix: 'Take the hook annotations off, and use a sync wave for the order.',
  cluster: (cluster) => cluster.resources.flatMap((resource) => hookWithData(resource, cluster) ?? []),
  change: (comparison) =>
    comparison.objects.flatMap(({ before, after }) => {
      const risk = after && hookWithData(after, comparison.after);
      const oldRisk = risk && before && hookWithData(before, comparison.before);
      return risk && !sameData(oldRisk?.states, risk.states) ? risk : [];
    }),
});

/** Lists the settings that protect an object, as YAML spells them. They take effect only on the live object. */
function protectionsOf(resource: Resource): string[] {
  const statefulSet = asStatefulSet(resource.object);
  return [
    ...syncOptionsOf(resource.object).filter((option) => /^(Prune|Delete)=(false|confirm)$/.test(option)),
    ...(isKeptByHelm(resource.object) ? ['helm.sh/resource-policy: keep'] : []),
    ...(isVolume(resource) && resource.reclaimPolicy === 'Retain'
      ? ['persistentVolumeReclaimPolicy: Retain']
      : []),
    ...(statefulSet?.deletesClaimsWhenDeleted === false ? ['whenDeleted: Retain'] : []),
    ...(statefulSet?.deletesClaimsWhenScaled === false ? ['whenScaled: Retain'] : []),
  ];
}

function skippedChange({ before, after }: Required<Pair<Resource>>): Risk | [] {
  if (!hookOf(after.object)?.isSkipped || !dataAtRiskOf(before)) return [];
  const gained = protectionsOf(after).filter((protection) => !protectionsOf(before).includes(protection));
  if (gained.length > 0) {
    const message = `${after.target} gains ${gained.join(' and ')} only in Git: with hook: Skip, Argo CD never applies it. The live object stays as unprotected as it is.`;
    const hint = `To protect it, ${firstMerge('adds the protection and has no Skip')}.`;
    return { subject: after, states: gained, severity: 'error', message, hint };
  }
  const edits = differences(before.object, after.object).filter(({ path }) => path[0] !== 'metadata');
  if (hookOf(before.object)?.isSkipped && edits.length === 0) return [];
  const message = `${after.target} has hook: Skip, so ${edits.length > 0 ? 'this change to it never reaches' : 'no later change to it reaches'} the cluster. Its data stays for now, but Skip does not protect it: a cascade still deletes it, and so does pruning once it leaves Git.`;
  const changesTemplates = edits.some(({ path }) => path[1] === 'volumeClaimTemplates');
  const landing = changesTemplates
    ? 'If `stowage grow` made this change, run it again after the merge. Take Skip off only once the live StatefulSet has the same claim templates, or the sync fails.'
    : 'Take Skip off for changes to land.';
  const hint = `${landing} To keep the object, ${firstMerge(`gives it ${PROTECTIONS}`)}.`;
  return { subject: after, states: edits, message, hint };
}

export const hookSkipped = defineRule('hook-skipped', 'diff', {
  severity: 'warning',
  why: 'Argo CD does not apply an object with `argocd.argoproj.io/hook: Skip`, so a change to a claim, a class or a database with that annotation does not reach the cluster. Adding a protection to such an object is an error, because the protection never reaches the live object.',
  fix: `Take Skip off, or ${firstMerge('makes the other edits and does not add Skip')}.`,
  change: ({ objects }) => inBoth(objects).flatMap(skippedChange),
});
