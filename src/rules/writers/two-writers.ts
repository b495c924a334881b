import { unique } from '../../../core/data';
import { describeOutcome } from '../../../core/fate/outcome';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type WorkloadResource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { containerChangesOf } from '../containers/changes';
import { byRollingUpdate } from './rolling-update';
import { byCopy, collide, runningWriters, sharedFolders } from './shared-folders';
import type { Writer } from './writers';

/** A workload leaves Git, as by a rename, and its pod is still there when another takes its folder. */
function byPredecessor(old: Writer, writer: Writer, comparison: Comparison): Risk | [] {
  const outcome = comparison.fateOf(comparison.pairOf(old.workload));
  if (!outcome || !collide(writer, old)) return [];
  const risk = byCopy(writer, old);
  if (outcome.fate === 'deleted') {
    const message = `${risk.message} This lasts until the old pod has stopped, which Argo CD does not always wait for.`;
    return writer.secondServer === 'corrupts' ? { ...risk, severity: 'warning', message } : [];
  }
  // A manual sync may prune too.
  const mayBePruned = outcome.cause === 'no-automated-pruning' && !old.workload.owner?.automated;
  return {
    ...risk,
    severity: mayBePruned ? 'warning' : risk.severity,
    message: `${risk.message} ${old.workload.target} ${describeOutcome(outcome)}.`,
  };
}

function newlyShared(comparison: Comparison): Risk[] {
  const workloadsOf = (side: 'before' | 'after'): WorkloadResource[] =>
    comparison.objects.flatMap((pair) => pair[side] ?? []).filter(isWorkload);
  const newWriters = runningWriters(workloadsOf('after'), comparison.after);
  if (newWriters.length === 0) return [];
  const oldWriters = runningWriters(workloadsOf('before'), comparison.before);
  const hadFolder = ({ workload, folderId }: Writer): boolean =>
    oldWriters.some(
      (old) => old.folderId === folderId && old.workload === comparison.pairOf(workload).before,
    );
  const arriving = newWriters.filter((writer) => !hadFolder(writer));
  const leaving = oldWriters.filter(({ workload }) => !comparison.pairOf(workload).after);
  const oldShared = sharedFolders(oldWriters, comparison.before);
  const shared = sharedFolders([...newWriters.filter(hadFolder), ...arriving], comparison.after).filter(
    ({ writer, severity }) =>
      !oldShared.some(
        (old) =>
          old.writer.folderId === writer.folderId && (old.severity === 'error' || severity === 'warning'),
      ),
  );
  return [
    ...shared,
    ...arriving.flatMap((writer) => leaving.flatMap((old) => byPredecessor(old, writer, comparison))),
  ];
}

export const twoWriters = defineRule('two-writers', 'check', {
  why: 'Two pods of a database get one data folder: as replicas, through an autoscaler, or as two workloads on one claim, share or host path, also if one has left Git and still runs. They corrupt the files, or the second never starts. It is a warning where the pods may land on different nodes, for Redis and Valkey, and where a change restarts a Deployment whose rolling update starts the new pod first.',
  fix: 'Run one pod for each data folder, and give its Deployment the strategy Recreate.',
  isChangeEnough: true,
  cluster: (cluster) => sharedFolders(runningWriters(cluster.workloads, cluster), cluster),
  change: (comparison) =>
    unique(
      [
        ...newlyShared(comparison),
        ...containerChangesOf(comparison).flatMap((change) => byRollingUpdate(change, comparison)),
      ],
      ({ subject }) => subject,
    ),
});
