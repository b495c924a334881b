import { firstMerge } from '../../../core/advice';
import { hookOf, runsOnDeletion } from '../../../core/argocd/hooks';
import type { Pair } from '../../../core/fate/transition';
import { withoutLine } from '../../../core/finding';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { deleteHooksThatRun } from './data-at-risk';

/** An account or a role that is a hook does nothing by itself, but a workload or a custom resource may. */
const mayAct = (hook: Resource): boolean =>
  isWorkload(hook) || knownScope(groupKindOf(hook.object)) === undefined;

const phasesOf = ({ object }: Resource): readonly string[] => hookOf(object)?.deletePhases ?? [];

const DELETES_VOLUMES = /\bdelete\b[^\n;|&]{0,200}?[\s,](pvc?|persistentvolume(claim)?s?)(?![\w-])/i;

const deletesVolumes = (hook: Resource): boolean =>
  isWorkload(hook) &&
  hook.containers.some(({ command, args }) => DELETES_VOLUMES.test([...command, ...args].join(' ')));

function runningHook(hook: Resource): Risk {
  const message = `Removing or renaming ${hook.owner?.target} runs its ${phasesOf(hook).join(' and ')} hook ${hook.target}, with or without a cascade. A hook like that uninstalls, and may erase every volume.`;
  const hint = `Keep the Application and its name. Or, if the chart has a value for that, ${firstMerge('switches the hook off')}.`;
  return { subject: withoutLine(hook), states: ['runs', hook.renderedBy?.revision], message, hint };
}

/** An existing Application gains a delete hook, so it can no longer be deleted without harm to its objects. */
function addedHook({ before, after }: Pair<Resource>, comparison: Comparison): Risk | [] {
  const runs = ({ object }: Resource, { facts }: Cluster): boolean => {
    const hook = hookOf(object);
    return hook !== undefined && runsOnDeletion(hook, facts.argocd.version);
  };
  if (!after || !mayAct(after) || !runs(after, comparison.after)) return [];
  const isErasing = deletesVolumes(after);
  const isKnown = before && runs(before, comparison.before) && (!isErasing || deletesVolumes(before));
  if (isKnown || !comparison.pairOf(after.owner).before) return [];
  return {
    subject: after,
    states: ['added', phasesOf(after), isErasing],
    severity: isErasing ? 'error' : 'warning',
    message: `From now on, removing or renaming ${after.owner?.target} runs the ${phasesOf(after).join(' and ')} hook ${after.target}, with or without a cascade. ${isErasing ? 'Its command deletes claims or volumes, and Delete=false does not hold it back.' : 'Git does not show what the hook removes.'}`,
    hint: 'Switch the hook off if the data must outlive the Application.',
  };
}

/** A delete hook loses its annotation, so what was written to uninstall runs at the next sync. */
function formerHook({ before, after }: Pair<Resource>): Risk | [] {
  if (!before || !after || !isWorkload(after)) return [];
  const [oldHook, newHook] = [before, after].map(({ object }) => hookOf(object));
  if (!oldHook?.deletePhases.length || oldHook.runsAtSync || newHook?.runsAtSync === false) return [];
  const message = `${after.target} was a ${oldHook.deletePhases.join(' and ')} hook, and now runs at the next sync. A hook like that uninstalls, and may erase every volume.`;
  const hint = 'Keep its annotation, or take the object out altogether.';
  return { subject: after, states: [oldHook.deletePhases, newHook?.phase], message, hint };
}

export const deleteHook = defineRule('delete-hook', 'diff', {
  why: "Deleting an Application runs its chart's post-delete hooks, and from Argo CD 3.3 its pre-delete hooks, even without a cascade. A rename is a deletion. Longhorn's hook erases every volume. Such a hook that loses its annotation runs at the next sync. Adding a delete hook to an Application is a warning, unless its command deletes claims or volumes.",
  fix: `Keep the Application under its name, or ${firstMerge('switches the hook off')}.`,
  change: (comparison) => [
    ...deleteHooksThatRun(comparison).filter(mayAct).map(runningHook),
    ...comparison.objects.flatMap((pair) => [addedHook(pair, comparison), formerHook(pair)].flat()),
  ],
});
