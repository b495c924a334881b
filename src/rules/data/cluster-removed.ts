import { withoutLine } from '../../../core/finding';
import type { Rule } from '../../../core/model/rule';

export const clusterRemoved: Rule = {
  id: 'cluster-removed',
  stage: 'diff',
  severity: 'error',
  why: "A cluster's folder leaves `dist/`. Its root fails to sync from then on, and all that it made is orphaned.",
  fix: 'Waive it in `stowage.yaml`. After a rename, run `stowage apply` for the new name.',
  change({ after, objects }) {
    if (after.applications.some(({ syncsItself }) => syncsItself)) return [];
    const { name } = after.facts;
    return [
      {
        subject: withoutLine({ cluster: name, target: `Cluster/${name}` }),
        states: [
          objects.flatMap(({ before }) => (before && !before.renderedBy ? before.target : [])),
          undefined,
        ],
        message: `The cluster ${name} is removed or renamed. Its root will fail to sync, so its drivers and classes stay, and nothing manages them.`,
        hint: 'After a rename, run `stowage apply` for the new name. The waiver goes into stowage.yaml.',
      },
    ];
  },
};
