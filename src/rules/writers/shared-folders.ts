import { firstMerge } from '../../../core/advice';
import { groupBy, sameData, unique } from '../../../core/data';
import { describePlace } from '../../../core/kubernetes/mounts';
import { canShareNode, isSpread, pinnedNodeOf } from '../../../core/kubernetes/scheduling';
import type { Cluster } from '../../../core/model/cluster';
import type { WorkloadResource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { EFFECTS, isForOnePod, mostPodsOf, surelyMeet, writersOf, type Writer } from './writers';

/** A data folder that several pods have at once. */
export interface SharedFolder extends Risk {
  readonly writer: Writer;
  readonly severity: 'error' | 'warning';
}

/** Why the two servers may use different folders after all, in a way that Git does not show. */
function whyMayStayApart(a: Writer, b: Writer): string | undefined {
  if (a.isScripted || b.isScripted) return 'A start script may give each pod another folder.';
  return surelyMeet(a, b) ? undefined : 'That happens whenever two of the pods get the same node.';
}

/** Redis often holds only a cache, and both servers keep running. */
function toSharedFolder(writer: Writer, event: string, hint: string, whyUncertain?: string): SharedFolder {
  const { workload, program, place, secondServer, folderState } = writer;
  return {
    writer,
    subject: workload,
    states: [folderState],
    severity: whyUncertain || secondServer === 'overwrites' ? 'warning' : 'error',
    message: [
      `${event}, and each pod keeps the data of ${program?.name} in ${describePlace(place)}.`,
      EFFECTS[secondServer],
      whyUncertain ?? [],
    ]
      .flat()
      .join(' '),
    hint,
  };
}

function byReplicas(writer: Writer, cluster: Cluster): SharedFolder | undefined {
  const { workload, isOnNode, isPerPod } = writer;
  if (isPerPod || isForOnePod(writer)) return undefined;
  const hint =
    'Run one pod. For more, give each a claim of its own and set up the replication of the program, as its chart or operator does. ReadWriteOnce does not help, since it admits all pods of one node.';
  if (workload.kind === 'DaemonSet')
    return isOnNode || pinnedNodeOf(workload.pod)
      ? undefined
      : toSharedFolder(
          writer,
          `${workload.target} runs on each node`,
          hint,
          'Git does not show how many nodes it gets.',
        );
  const { pods, autoscaler } = mostPodsOf(workload, cluster);
  if (pods < 2 || (isOnNode && (!canShareNode(workload, workload) || isSpread(workload)))) return undefined;
  const event = autoscaler
    ? `${autoscaler.target} scales ${workload.target} up to ${pods} replicas`
    : `${workload.target} has ${pods} replicas`;
  return {
    ...toSharedFolder(writer, event, hint, whyMayStayApart(writer, writer)),
    states: [writer.folderState, pods],
  };
}

/** Whether the pods of two workloads may have one folder at the same time. */
export function collide(a: Writer, b: Writer): boolean {
  if (a.workload === b.workload || a.folderId !== b.folderId) return false;
  // Another script in the same image is more likely a tool, such as a backup, than a second server.
  if ((a.isScripted || b.isScripted) && !sameData(a.launch.words, b.launch.words)) return false;
  if (isForOnePod(a) && a.place.store.label === b.place.store.label) return false;
  const [node, otherNode] = [a, b].map(({ workload }) => pinnedNodeOf(workload.pod));
  return !a.isOnNode || (canShareNode(a.workload, b.workload) && (!node || !otherNode || node === otherNode));
}

const nameOf = ({ workload }: Writer, { workload: other }: Writer): string =>
  workload.namespace === other.namespace ? workload.target : `${workload.target} in ${workload.namespace}`;

export function byCopy(copy: Writer, original: Writer): SharedFolder {
  const event = `${copy.workload.target} runs beside ${nameOf(original, copy)}`;
  const hint = `Give each a volume or a subPath of its own. To hand the data over, ${firstMerge(`sets the replicas of ${original.workload.target} to 0`)}.`;
  const volumes = [copy, original].flatMap(({ claim }) => claim?.volume ?? []);
  return {
    ...toSharedFolder(copy, event, hint, whyMayStayApart(copy, original)),
    states: [copy.folderState, original.workload.target],
    supersededBy: volumes.map((subject) => ({ rule: 'shared-volume-handle', subject })),
  };
}

export function runningWriters(workloads: readonly WorkloadResource[], cluster: Cluster): Writer[] {
  return unique(workloads, ({ namespace, target }) => `${namespace}/${target}`)
    .flatMap((workload) => writersOf(workload, cluster))
    .filter(({ workload }) => mostPodsOf(workload, cluster).pods > 0);
}

/** Of two workloads on one folder, the later in `writers` is taken for the copy. */
export function sharedFolders(writers: readonly Writer[], cluster: Cluster): SharedFolder[] {
  return [...groupBy(writers, ({ folderId }) => folderId).values()].flatMap((group) =>
    group.flatMap((writer, index) => {
      const original = group.find((other, otherIndex) => otherIndex < index && collide(writer, other));
      return original ? byCopy(writer, original) : (byReplicas(writer, cluster) ?? []);
    }),
  );
}
