import { firstMerge } from '../../../core/advice';
import { hookOf, runsOnDeletion } from '../../../core/argocd/hooks';
import type { Pair } from '../../../core/fate/transition';
import { withoutLine } from '../../../core/finding';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { deleteHooksThatRun } from './data-at-risk';

/** An account or a role that is a hook does nothing by itself. A custom kind may. */
const mayAct = (hook: Resource): boolean =>
  isWorkload(hook) || knownScope(groupKindOf(hook.object)) === undefined;

const phasesOf = ({ object }: Resource): string => hookOf(object)?.deletePhases.join(' and ') ?? '';

const DELETES_VOLUMES = /\bdelete\b[^\n;|&]{0,200}?[\s,](pvc?|persistentvolume(claim)?s?)(?![\w-])/i;

const deletesVolumes = (hook: Resource): boolean =>
  isWorkload(hook) &&
  hook.containers.some(({ command, args }) => DELETES_VOLUMES.test([...command, ...args].join(' ')));

function running(hook: Resource): Risk {
  return {
    subject: withoutLine(hook),
    states: [[hook.owner?.target, hook.namespace, hook.renderedBy?.revision], undefined],
    message: `Removing or renaming ${hook.owner?.target} runs its ${phasesOf(hook)} hook ${hook.target}, with or without a cascade. A hook like that uninstalls, and may erase every volume.`,
    hint: `Keep the Application and its name, or ${firstMerge("switches the hook off in the chart's values")}.`,
  };
}

/** An Application that could be deleted with no harm to what it made no longer can. */
function gained({ before, after }: Pair<Resource>, comparison: Comparison): Risk[] {
  const runs = (resource: Resource | undefined, { facts }: Comparison['after']): boolean => {
    const hook = resource && hookOf(resource.object);
    return hook !== undefined && runsOnDeletion(hook, facts.argocd.version);
  };
  if (!after || !mayAct(after) || !runs(after, comparison.after)) return [];
  const isErasing = deletesVolumes(after);
  const wasSo = before && runs(before, comparison.before) && (!isErasing || deletesVolumes(before));
  if (wasSo || !comparison.pairOf(after.owner).before) return [];
  return [
    {
      subject: after,
      states: [undefined, [after.owner?.target, after.namespace, phasesOf(after)]],
      severity: isErasing ? 'error' : 'warning',
      message: `From now on, removing or renaming ${after.owner?.target} runs the ${phasesOf(after)} hook ${after.target}, with or without a cascade. ${isErasing ? 'Its command deletes claims or volumes, and Delete=false does not hold it back.' : 'Git does not tell what the hook removes.'}`,
      hint: 'Switch the hook off if the data must outlive the Application.',
    },
  ];
}

/** What was written to uninstall loses the annotation that held it back. */
function unleashed({ before, after }: Pair<Resource>): Risk[] {
  const [old, fresh] = [before, after].map((resource) => resource && hookOf(resource.object));
  const wasHeldBack = old !== undefined && old.deletePhases.length > 0 && !old.runsAtSync;
  if (!before || !after || !isWorkload(after) || !wasHeldBack || fresh?.runsAtSync === false) return [];
  return [
    {
      subject: after,
      states: [phasesOf(before), [after.namespace, fresh?.phase]],
      message: `${after.target} was a ${phasesOf(before)} hook, and now runs at the next sync. A hook like that uninstalls, and may erase every volume.`,
      hint: 'Keep its annotation, or take the object out altogether.',
    },
  ];
}

export const deleteHook: Rule = {
  id: 'delete-hook',
  stage: 'diff',
  severity: 'error',
  why: "Deleting an Application runs its chart's post-delete hooks, and from Argo CD 3.3 its pre-delete hooks, even without a cascade. A rename is a deletion. Longhorn's hook erases every volume. Such a hook that loses its annotation runs at the next sync. One that an Application gains is a warning, unless its command deletes claims or volumes.",
  fix: `Keep the Application under its name, or ${firstMerge('switches the hook off')}.`,
  change: (comparison) => [
    ...deleteHooksThatRun(comparison).filter(mayAct).map(running),
    ...comparison.objects.flatMap((pair) => [...gained(pair, comparison), ...unleashed(pair)]),
  ],
};
