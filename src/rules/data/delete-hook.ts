import { hookOf } from '../../../core/argocd/hooks';
import { withoutLine } from '../../../core/finding';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf } from '../../../core/kubernetes/object';
import { isWorkload, type Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { deleteHooksThatRun } from './stakes';

/** An account or a role that is a hook does nothing by itself. A custom kind may. */
const mayAct = (hook: Resource): boolean =>
  isWorkload(hook) || knownScope(groupKindOf(hook.object)) === undefined;

export const deleteHook: Rule = {
  id: 'delete-hook',
  stage: 'diff',
  severity: 'error',
  why: "Deleting an Application runs its chart's post-delete hooks, and from Argo CD 3.3 its pre-delete hooks, even without a cascade. A rename is a deletion. Longhorn's hook erases every volume.",
  fix: 'Switch the hook off in an earlier pull request, or keep the Application under its name.',
  change: (comparison) =>
    deleteHooksThatRun(comparison)
      .filter(mayAct)
      .map((hook) => ({
        subject: withoutLine(hook),
        states: [[hook.owner?.target, hook.namespace, hook.renderedBy?.revision], undefined],
        message: `Removing or renaming ${hook.owner?.target} runs its ${hookOf(hook.object)?.deletePhases.join(' and ')} hook ${hook.target}, with or without a cascade. A hook like that uninstalls, and may erase every volume.`,
        hint: "First merge a change that switches the hook off in the chart's values. If none does, keep the Application and its name.",
      })),
};
