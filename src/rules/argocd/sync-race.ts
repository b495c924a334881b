import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import { defineRule } from '../../../core/model/rule';
import { isWholeUpdate, risksOnTheWay } from './interim-risks';

const HINT = `Merge it in steps: first add the new files or labels and keep the old ones, then change the spec, and last remove what it no longer reads. ${WAIT_BETWEEN_MERGES}`;

export const syncRace = defineRule('sync-race', 'diff', {
  why: 'A commit changes the spec of an ApplicationSet or of an Application with automated sync, and also the files or cluster Secrets that it reads. Argo CD may see either part first, and with only one part it would delete data or run another version of a database. The same happens when a cluster Secret is renamed or moved. A workload that only starts without its data for a while is a warning.',
  fix: HINT,
  change: (final) =>
    risksOnTheWay(
      final,
      final.interims.filter((interim) => !isWholeUpdate(interim)),
      {
        causeOf: (racer) => `${racer} can act on one part of this change before the rest has reached it.`,
        hint: HINT,
      },
    ),
});
