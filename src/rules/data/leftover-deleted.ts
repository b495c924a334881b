import { firstMerge, PROTECTIONS } from '../../../core/advice';
import { asApplication } from '../../../core/argocd/application';
import { sameData } from '../../../core/data';
import { fate, fateOfClaims } from '../../../core/fate';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { Transition } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { ApplicationResource, Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { dataAtRiskOf, severityOfLoss } from './data-at-risk';

/** An object with data that left Git and stayed in the cluster, as it last was. */
export interface Leftover {
  readonly resource: Resource;
  /** The commit that took it out of Git. */
  readonly commit: string;
  /** False if its Application has been synced by hand since, which may have pruned it. */
  readonly isCertain: boolean;
}

const holdsPruningBack = ({ object }: Resource): boolean =>
  asApplication(object).syncOptions.some((option) => /^Prune=(false|confirm)$/.test(option));

/** Whether an Application deletes what leaves Git without anybody's help. */
export const prunesByItself = (application: Resource): boolean =>
  asApplication(application.object).automated?.prune === true && !holdsPruningBack(application);

function startsPruning(before: Resource, after: Resource): boolean {
  if (holdsPruningBack(after)) return false;
  const { automated } = asApplication(after.object);
  if (!automated) return holdsPruningBack(before);
  return automated.prune && !prunesByItself(before);
}

/** The Applications of the base that will now delete everything that they track, by pruning or by a cascade. */
export function applicationsThatStartDeleting(comparison: Comparison): ApplicationResource[] {
  const { applications, facts } = comparison.before;
  return applications.filter((before) => {
    if (before.cluster !== facts.name) return false;
    const { after } = comparison.transition.pairOf(before) ?? {};
    if (before.cascades && isDestroyed(fate({ before, after }, comparison.transition))) return true;
    return (
      after !== undefined && !sameData(before.object.spec, after.object.spec) && startsPruning(before, after)
    );
  });
}

const KEEP_IT = `To keep it, ${firstMerge(`brings it back into Git as it is in the cluster, with ${PROTECTIONS}`)}.`;

const KEEP_APPLICATION = `To keep it, ${firstMerge('brings its Application and all its objects back into Git as they are in the cluster')}.`;

/** An object, and the Applications and sets between it and `ancestor`. */
function chainBelow(ancestor: Resource, resource: Resource | undefined): Resource[] {
  if (!resource || resource === ancestor) return [];
  return [resource, ...chainBelow(ancestor, resource.owner ?? resource.generatedBy)];
}

/** The risk, if the change deletes an object that this Application of the base has left behind, alone or with a child Application. */
export function riskToLeftover(
  { resource: before, commit, isCertain }: Leftover,
  owner: ApplicationResource,
  comparison: Comparison,
): Risk | undefined {
  const { pairs, versions } = comparison.transition;
  const chain = chainBelow(owner, before);
  if (chain.some((resource) => comparison.transition.pairOf(resource)?.before)) return undefined;
  const { after } = comparison.transition.pairOf(before) ?? {};
  const transition = new Transition(
    [...pairs.flatMap((pair) => pair.before ?? []), ...chain],
    pairs.flatMap((pair) => pair.after ?? []),
    versions,
  );
  const outcome = fate({ before, after }, transition);
  const data = dataAtRiskOf(before, comparison.before);
  if (!outcome || !isDestroyed(outcome) || !data) return undefined;
  const keepsClaims =
    before.kind === 'StatefulSet' && !isDestroyed(fateOfClaims({ before, after }, transition));
  const successor = transition.pairOf(owner)?.after;
  const needsSyncByHand =
    outcome.cause === 'pruned' && successor && !asApplication(successor.object).automated;
  const tracker = (before.owner ?? owner).target;
  const past = isCertain
    ? `${before.target} left Git in commit ${commit} and stayed in the cluster, where ${tracker} still tracks it.`
    : `${before.target} left Git in commit ${commit}. Unless a sync has pruned it since, ${tracker} still tracks it.`;
  const hint = chain.length > 1 ? KEEP_APPLICATION : KEEP_IT;
  return {
    subject: { ...before, locate: () => successor?.locate(['sync']) ?? {} },
    states: [outcome.cause],
    severity: isCertain && !keepsClaims && !needsSyncByHand ? severityOfLoss(data) : 'warning',
    message: `${past} It ${describeOutcome(outcome)}. ${data.loss}`,
    hint: `${hint} If it has been deleted by hand, or is meant to go, waive this.`,
  };
}

/** The risk to an object whose removal from Git is known only from a waiver. Any of these Applications may have had it. */
export function riskToWaived(
  target: string,
  applications: readonly ApplicationResource[],
  comparison: Comparison,
): Risk {
  const successor = comparison.pairOf(applications[0]).after;
  const names = applications.map((application) => application.target);
  return {
    subject: {
      cluster: comparison.after.facts.name,
      target,
      locate: () => successor?.locate(['sync']) ?? {},
    },
    states: names,
    severity: 'warning',
    message: `A waiver let ${target} leave Git, and history does not show which Application had it. If it was left behind by ${listed(names)}, this change can delete it and its data, by pruning or by a cascade.`,
    hint: `Look whether the cluster still has it. ${KEEP_IT} If it is gone, remove its waiver in a change of its own.`,
  };
}

export const leftoverDeleted = defineRule('leftover-deleted', 'diff', {
  why: "An object with data left Git at an earlier commit and stayed in the cluster, where its Application still tracks it. The change deletes it, as it turns pruning on or deletes that Application with a cascade. It is a warning if a sync by hand may have pruned the object already, if a StatefulSet's claims stay, or if the object is known only from a waiver.",
  fix: `${KEEP_IT} If it has been deleted by hand, or is meant to go, waive this.`,
});
