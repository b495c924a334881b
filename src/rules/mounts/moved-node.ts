import { describePlace, pathTo } from '../../../core/kubernetes/mounts';
import type { PodSpec } from '../../../core/kubernetes/workload';
import type { Risk } from '../../../core/model/rule';
import { dataMountsOf, isDisposable, isJob } from '../containers/instance';
import type { ContainerChange } from '../containers/changes';

const HOSTNAME = 'kubernetes.io/hostname';

/** The one node that a pod is tied to by name. */
function nodeOf({ nodeName, nodeSelector, affinity }: PodSpec): string | undefined {
  const [term, other] = affinity.nodeAffinity.nodeSelectorTerms;
  const named = [...(term?.matchExpressions ?? []), ...(term?.matchFields ?? [])].find(
    ({ key, operator, values }) =>
      [HOSTNAME, 'metadata.name'].includes(key) && operator === 'In' && values.length === 1,
  );
  return nodeName || nodeSelector[HOSTNAME] || (other ? undefined : named?.values[0]);
}

/** A folder of the node does not follow its pod to another. */
export function movedNode({ before, after }: ContainerChange): Risk[] {
  const [old, fresh] = [before, after].map(({ workload }) => nodeOf(workload.pod));
  const place = dataMountsOf(before).find(
    (mount) => mount.store.type === 'host' && !isDisposable(mount) && pathTo(after.mounts, mount),
  );
  const { workload } = after;
  if (!old || old === fresh || !place || isJob(workload) || workload.kind === 'DaemonSet') return [];
  return [
    {
      subject: workload,
      states: [old, fresh, place.path],
      severity: fresh ? 'error' : 'warning',
      message: `${workload.target} has its data in ${describePlace(place)} ${old}, and ${fresh ? `moves to ${fresh}` : 'may now run on any other'}. Unless the nodes share that folder, the program starts there without the old data.`,
      hint: 'Keep it on its node, or stop the workload and copy the folder over before the merge.',
    },
  ];
}
