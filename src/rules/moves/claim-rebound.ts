import type { Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed, shellWord } from '../../../core/text';
import {
  claimKey,
  rebindingsOf,
  setsAwaitingClaims,
  setsStartingElsewhere,
  type Rebinding,
} from '../data/rebindings';
import { runningUsersOf } from '../data/claim-users';

const RUN_AGAIN = 'If `stowage move` made this change, run it again after the merge.';

/** Each patch first tests whose volume it is, so that a wrong `volumeName` takes no volume from another claim. */
function stepsInCluster({ from, to, volume }: Rebinding): string[] {
  const name = shellWord(to.volumeName);
  // A claimRef in Git gets the new name with the sync, and keeps the uid of the old claim.
  const holder = volume?.claimRef.name ? to : from;
  const patch = (path: string, value: unknown): string => {
    const operations = [
      { op: 'test', path: '/spec/claimRef/namespace', value: holder.namespace },
      { op: 'test', path: '/spec/claimRef/name', value: holder.name },
      { op: 'replace', path, value },
    ];
    // In a comment on a pull request, a colon without a space after it gets an invisible character.
    const json = JSON.stringify(operations).replaceAll('":', '": ');
    return `kubectl patch pv ${name} --type json -p ${shellWord(json)}`;
  };
  const [oldClaim, newClaim] = [from, to].map(
    (claim) => `pvc ${shellWord(claim.name)} -n ${shellWord(claim.namespace ?? '')}`,
  );
  const handOver = [
    `Hand the volume over: \`${patch('/spec/claimRef', { namespace: to.namespace, name: to.name })}\`.`,
    `Delete the old claim once the new one is Bound: \`kubectl wait ${newClaim} --for 'jsonpath={.status.phase}=Bound' --timeout 2m && kubectl delete ${oldClaim}\`.`,
  ];
  if (volume) return handOver;
  return [
    `Note the reclaim policy that \`kubectl get pv ${name}\` shows, and retain the volume: \`${patch('/spec/persistentVolumeReclaimPolicy', 'Retain')}\`.`,
    ...handOver,
    'Only then put the reclaim policy back.',
  ];
}

export function riskOfRebinding(rebinding: Rebinding, comparison: Comparison): Risk {
  const { from, to, volume } = rebinding;
  const running = runningUsersOf(from, comparison.before).map(({ target }) => target);
  const steps = [`See that no pod mounts ${claimKey(from)} any more.`, ...stepsInCluster(rebinding)];
  return {
    subject: to,
    states: [from.namespace, from.name, to.volumeName],
    at: to.renderedBy ? ['values'] : ['spec', 'volumeName'],
    supersedes: ['unknown-volume', ...(volume ? [{ rule: 'volume-released', subject: volume }] : [])],
    message: [
      `${to.target} is to take over the volume ${to.volumeName} from the claim ${claimKey(from)}, which stays in the cluster. No data is lost, and the new claim is Pending until the volume is handed over there.`,
      running.length > 0 &&
        `The base has not stopped ${listed(running, 5)}: new pods wait for the claim, and old ones may go on writing. Scale to zero in Git first.`,
      from.namespace !== to.namespace && 'Secrets and snapshots that are not in Git do not follow.',
    ]
      .filter(Boolean)
      .join(' '),
    hint: `${RUN_AGAIN} By hand, once it has synced, do these in order, and stop if one fails. ${steps.map((step, index) => `(${index + 1}) ${step}`).join(' ')}`,
  };
}

function riskOfStoppedSet({ before, after }: Required<Pair<Resource>>): Risk {
  return {
    subject: after,
    states: [before.namespace],
    message: `${after.target} moves from the namespace ${before.namespace} to ${after.namespace} with no replicas. Its claims stay behind with the data. If it is scaled up before their volumes are handed over, it starts empty.`,
    hint: `${RUN_AGAIN} By hand, add each of its claims to this change, in ${after.namespace} and with the volumeName of the old one. Then \`stowage diff\` gives the commands that hand each volume over. Scale up last.`,
  };
}

export function riskOfStart({ before, after }: Required<Pair<Resource>>): Risk {
  return {
    subject: after,
    states: [before.namespace, 'start'],
    message: `${after.target} last ran in the namespace ${before.namespace}, and now starts in ${after.namespace}. Git does not show whether the volumes of its claims were handed over. If not, it starts empty.`,
    hint: `Unless \`stowage move\` made this change, see that its claims in ${after.namespace} are Bound to the old volumes. \`stowage diff --context\` checks that.`,
  };
}

export const claimRebound = defineRule('claim-rebound', 'diff', {
  severity: 'warning',
  why: "A new claim takes over the volume of an old claim, with the same class and modes and no larger size. The old claim is removed from Git but stays in the cluster, because it has `Prune=false,Delete=false` or belongs to a StatefulSet that keeps its claims. No data is lost, but the new claim is Pending until the volume's `claimRef` is replaced in the cluster. It is also reported for a StatefulSet that moves to another namespace with no replicas, and leaves its claims behind, and again when it first starts there. With `--context` it is an error if the volume is not the old claim's, or if such a StatefulSet starts before its volumes are handed over.",
  fix: 'After the merge, run `stowage move` again, or run the commands of the finding in their order.',
  change: (comparison) => [
    ...rebindingsOf(comparison).map((rebinding) => riskOfRebinding(rebinding, comparison)),
    ...setsAwaitingClaims(comparison).map(riskOfStoppedSet),
    ...setsStartingElsewhere(comparison).map(riskOfStart),
  ],
});
