import { isApplication, type ApplicationResource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { withoutUrlCredentials } from '../../../core/secrets';

function addressOf({ sources: [source], namespace = '', name }: ApplicationResource): string[] {
  return [
    withoutUrlCredentials(source?.repoURL ?? ''),
    source?.path ?? '',
    source?.targetRevision ?? '',
    namespace,
    name,
  ];
}

export const needsApply: Rule = {
  id: 'needs-apply',
  stage: 'diff',
  severity: 'warning',
  why: 'The root in the cluster cannot follow a move to another repository, folder or Argo CD namespace by itself.',
  fix: 'After the merge, run `stowage apply CLUSTER`.',
  change: (comparison) =>
    comparison.inBoth(isApplication).flatMap(({ before, after }) => {
      if (!after.syncsItself) return [];
      const [left, right] = [addressOf(before), addressOf(after)];
      const [old, fresh] = [left, right].map((parts) =>
        parts.filter((_, index) => left[index] !== right[index]).join(', '),
      );
      if (old === fresh) return [];
      return {
        subject: after,
        states: [old, fresh],
        message: `The root moves from ${old} to ${fresh}. The one in the cluster may not follow by itself, and would then fail to sync. It is judged as if the new place had these files.`,
        hint: 'After the merge, apply the root again. For a generated cluster, run `stowage apply`.',
      };
    }),
};
