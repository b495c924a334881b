import { withoutLine } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Rule } from '../../../core/model/rule';

export const clusterRemoved: Rule = {
  id: 'cluster-removed',
  stage: 'diff',
  severity: 'error',
  why: "A cluster's root Application leaves Git, as when the cluster's folder leaves `dist/`. The root in the cluster fails to sync from then on, and all that it made is orphaned.",
  fix: 'Waive it in `stowage.yaml`. After a rename, run `stowage apply` for the new name.',
  change({ before, after, objects }) {
    const hasRoot = ({ applications }: Cluster): boolean =>
      applications.some(({ syncsItself }) => syncsItself);
    if (!before.isComplete || !hasRoot(before) || hasRoot(after)) return [];
    const { name } = after.facts;
    const subject = withoutLine({ cluster: name, target: `Cluster/${name}` });
    const states = objects.flatMap((pair) =>
      pair.before && !pair.before.renderedBy ? pair.before.target : [],
    );
    const message = `The cluster ${name} is removed or renamed. Its root will fail to sync, so its drivers and classes stay, and nothing manages them.`;
    const hint = 'After a rename, run `stowage apply` for the new name. The waiver goes into stowage.yaml.';
    return [{ subject, states, supersedes: 'all', message, hint }];
  },
};
