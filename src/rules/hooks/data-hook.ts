import { hookOf, type Hook } from '../../../core/argocd/hooks';
import { sameData } from '../../../core/data';
import { because, describeOutcome, type Cause } from '../../../core/fate/outcome';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import {
  isApplication,
  isClaim,
  isWorkload,
  type Resource,
  type WorkloadResource,
} from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { dataAtRiskOf } from '../data/data-at-risk';

const claimsOf = ({ pod }: WorkloadResource): string[] =>
  pod.volumes.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []);

const isTask = ({ kind }: Resource): boolean => kind === 'Job' || kind === 'Pod';

/** Whether it is a claim that only tasks of the sync mount, and that may be meant to last no longer than they do. */
function isScratch(claim: Resource, { workloads }: Cluster): boolean {
  if (!isClaim(claim)) return false;
  const users = workloads.filter(
    (workload) => workload.namespace === claim.namespace && claimsOf(workload).includes(claim.name),
  );
  return users.length > 0 && users.every((user) => isTask(user) && hookOf(user.object));
}

/** What goes with the object. Undefined where that is no data, and nothing that serves data. */
function lossOf(resource: Resource, cluster: Cluster): string | undefined {
  if (isApplication(resource))
    return resource.cascades ? 'The deletion cascades to all that the Application has made.' : undefined;
  const stakes = dataAtRiskOf(resource, cluster);
  const isServer = isWorkload(resource) && /^(Deployment|StatefulSet)$/.test(resource.kind);
  if (
    isServer &&
    (stakes ?? claimsOf(resource).length > 0) &&
    !asStatefulSet(resource.object)?.deletesClaimsWhenDeleted
  )
    return 'Its claims stay, but what serves their data goes down with it.';
  return stakes?.holdsData ? stakes.loss : undefined;
}

function causeOf({ isDeletedOnSuccess, isDeletedBeforeCreation }: Hook): Cause | undefined {
  if (isDeletedOnSuccess) return 'hook-succeeded';
  return isDeletedBeforeCreation ? 'hook' : undefined;
}

function judge(subject: Resource, cluster: Cluster): Risk[] {
  const hook = hookOf(subject.object);
  const loss = hook?.runsAtSync && subject.owner && lossOf(subject, cluster);
  if (!hook || !loss) return [];
  const [cause, isForTasks] = [causeOf(hook), isScratch(subject, cluster)];
  if (isForTasks && hook.isDeletedOnSuccess) return [];
  const event = cause
    ? describeOutcome(because(cause))
    : 'is a hook that Argo CD deletes whenever a sync of its Application fails, for whatever reason';
  const use = isForTasks ? ' Only hooks mount it, so it may be meant as scratch space.' : '';
  return [
    {
      subject,
      states: [undefined, [subject.owner?.target, subject.namespace, cause]],
      severity: cause && !isForTasks ? 'error' : 'warning',
      message: `${subject.target} ${event}. ${loss}${use}`,
      hint: 'Take the hook annotations off it, and order it with a sync wave. Prune=false, Delete=false and helm.sh/resource-policy do not protect a hook.',
    },
  ];
}

export const dataHook: Rule = {
  id: 'data-hook',
  stage: 'check',
  severity: 'error',
  why: "A claim, a database or something else that holds data is a hook, Argo CD's or Helm's. Argo CD runs even a pre-install hook at every sync, and by default deletes it first. One that is deleted only when a sync fails, and a claim that only hooks mount, are warnings. `diff` reports what a change brings.",
  fix: 'Take the hook annotations off, and use a sync wave for the order.',
  cluster: (cluster) => cluster.resources.flatMap((resource) => judge(resource, cluster)),
  change: (comparison) =>
    comparison.objects.flatMap((pair) => {
      const [risk] = pair.after ? judge(pair.after, comparison.after) : [];
      if (!risk) return [];
      const [known] = pair.before ? judge(pair.before, comparison.before) : [];
      return known && known.severity === risk.severity && sameData(known.states, risk.states)
        ? []
        : { ...risk, supersededBy: ['object-destroyed'] };
    }),
};
