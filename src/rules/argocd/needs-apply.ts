import { isApplication, type ApplicationResource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { withoutUrlCredentials } from '../../../core/secrets';

function addressOf({ sources: [source], namespace = '', name }: ApplicationResource): string[] {
  const { repoURL = '', path = '', targetRevision = '' } = source ?? {};
  return [withoutUrlCredentials(repoURL), path, targetRevision, namespace, name];
}

export const needsApply: Rule = {
  id: 'needs-apply',
  stage: 'diff',
  severity: 'warning',
  why: 'The root in the cluster cannot follow a move to another repository, folder or Argo CD namespace by itself.',
  fix: 'After the merge, apply the root again. For a generated cluster, run `stowage apply`.',
  change: (comparison) =>
    comparison.inBoth(isApplication).flatMap(({ before, after }) => {
      if (!after.syncsItself) return [];
      const from = addressOf(before).filter((part, index) => part !== addressOf(after)[index]);
      const to = addressOf(after).filter((part, index) => part !== addressOf(before)[index]);
      if (from.length === 0) return [];
      const message = `The root moves from ${from.join(', ')} to ${to.join(', ')}. The one in the cluster may not follow by itself, and would then fail to sync. It is judged as if the new place had these files.`;
      return { subject: after, states: [from, to], message, hint: needsApply.fix };
    }),
};
