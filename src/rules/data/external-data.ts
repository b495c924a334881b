/* Changes to a resource that stays in Git and stands for data elsewhere, such as a bucket or a release. */
import { firstMerge } from '../../../core/advice';
import { sameData } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { isChanged, type Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { afterLast } from '../../../core/text';
import { COMPOSITES, mayBeComposite, NAMESPACE_POLICIES } from '../../../systems';
import type { DataLoss } from '../../../systems/common/data-kind';
import { severityOfLoss } from './data-at-risk';
import { finderIn, lossOf } from './reclaim';

/** A composite resource stays in Git, and loses data with its definition or with a part of its composition. */
function lostByComposite(
  { before, after }: Required<Pair<Resource>>,
  loss: DataLoss,
  comparison: Comparison,
): Risk[] {
  const [findBefore, findAfter] = [finderIn(comparison.before), finderIn(comparison.after)];
  return COMPOSITES.flatMap((system): Risk[] => {
    const definition = system.definitionOf(before.object, findBefore);
    const pair = definition && comparison.objects.find((other) => other.before?.object === definition);
    const outcome = pair && comparison.fateOf(pair);
    if (outcome && isDestroyed(outcome)) {
      const message = `${pair.before?.target} ${describeOutcome(outcome)}, and ${after.target} goes with it. ${loss.text}`;
      const hint = 'Keep the definition under its name while objects of its kind hold data.';
      return [
        { subject: after, states: [pair.before?.target], severity: severityOfLoss(loss), message, hint },
      ];
    }
    return system.dropped(before.object, findBefore, findAfter).map((dropped) => ({
      subject: after,
      states: ['composed', dropped.template],
      severity: severityOfLoss(dropped),
      message: `The Composition of ${after.target} drops or renames a resource. ${dropped.text}`,
      hint: `In the Composition: ${dropped.safeWay}`,
    }));
  });
}

/** The resource no longer stands for the same data: it names another bucket, or no longer asks for storage. */
export function abandonedData(
  { before, after }: Required<Pair<Resource>>,
  comparison: Comparison,
): Risk | Risk[] {
  const oldLoss = lossOf(before, comparison.before);
  if (!oldLoss?.external) return [];
  const lost = lostByComposite({ before, after }, oldLoss, comparison);
  if (lost.length > 0) return lost;
  const { label, name: oldName } = oldLoss.external;
  const newLoss = lossOf(after, comparison.after);
  if (!newLoss) {
    const message = `Git no longer shows that ${after.target} asks for ${label}, so that data may be deleted or left behind.`;
    const hint = 'Keep what asked for it, or make sure that the data has been moved.';
    return { subject: after, states: ['dropped', oldName], severity: 'warning', message, hint };
  }
  const newName = newLoss.external?.name;
  // A provider may put a path before the name.
  if (!oldName || !newName || afterLast(oldName, '/') === afterLast(newName, '/')) return [];
  return {
    subject: after,
    states: [oldName, newName],
    severity: severityOfLoss(oldLoss),
    message: `${after.target} stood for ${label}, and now names ${newLoss.external?.label}. No data moves: the change is refused, or the old data is deleted or left behind.`,
    hint: `Keep the name ${oldName}. For another name, ${firstMerge('adds a second resource')}. Then copy the data.`,
  };
}

/** Says what is now deleted with the resource, if a setting kept it before. */
export function exposedExternalData(
  { before, after }: Required<Pair<Resource>>,
  comparison: Comparison,
): string[] {
  const oldLoss = lossOf(before, comparison.before);
  if (!oldLoss?.external || !oldLoss.isKept) return [];
  const newLoss = lossOf(after, comparison.after);
  return newLoss?.external && !newLoss.isKept && !newLoss.isUncertain
    ? [`deleting it now deletes ${newLoss.external.label}`]
    : [];
}

const policiesOf = (namespace?: Resource): unknown =>
  Object.entries(namespace?.object.metadata.annotations ?? {}).filter(([key]) =>
    NAMESPACE_POLICIES.some((policy) => key.endsWith(policy)),
  );

/** Whether the change may reach external data through another Application's objects: a Namespace's policy, or a Composition. */
export function reachesExternalData(pair: Pair<Resource>): boolean {
  const { before, after } = pair;
  if (!before || !isChanged(pair)) return false;
  if (before.kind === 'Namespace') return !sameData(policiesOf(before), policiesOf(after));
  if (COMPOSITES.some(({ group }) => before.object.apiVersion.startsWith(`${group}/`))) return true;
  // Its own policy may have gone, so that the policy of its Namespace counts.
  return after ? !sameData(policiesOf(before), policiesOf(after)) : mayBeComposite(before.object);
}
