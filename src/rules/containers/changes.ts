import type { Pair } from '../../../core/fate/transition';
import { overlaps } from '../../../core/kubernetes/mounts';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { afterLast } from '../../../core/text';
import { dataMountsOf, instancesOf, isInit, isJob, type Instance } from './instance';

/** A container, and the one that does its work after the change. */
export interface ContainerChange extends Required<Pair<Instance>> {
  /** All the containers of the pod after the change. */
  readonly pod: readonly Instance[];
}

type Likeness<T> = (before: T, after: T) => boolean;

/** Pairs by each likeness in turn, the strongest first. Nothing is paired twice. */
function match<T>(before: readonly T[], after: readonly T[], likenesses: readonly Likeness<T>[]): [T, T][] {
  const [pairs, free] = [new Map<T, T>(), new Set(after)];
  for (const isLike of likenesses) {
    for (const old of before.filter((one) => !pairs.has(one))) {
      const heir = [...free].find((one) => isLike(old, one));
      if (heir && free.delete(heir)) pairs.set(old, heir);
    }
  }
  return [...pairs];
}

const softwareOf = ({ program, launch }: Instance): string =>
  program?.name ?? afterLast(launch.image.repository, '/');
const sameSoftware: Likeness<Instance> = (a, b) => softwareOf(a) === softwareOf(b);
const sameName: Likeness<Instance> = (a, b) => a.container.name === b.container.name;
const sameData: Likeness<Instance> = (a, b) =>
  dataMountsOf(a).some((old) => dataMountsOf(b).some((fresh) => overlaps(old, fresh)));
const isFirst = ({ workload, container }: Instance): boolean => workload.pod.containers[0] === container;

const CONTAINER_LIKENESSES: readonly Likeness<Instance>[] = [
  (a, b) => sameName(a, b) && sameSoftware(a, b),
  (a, b) => sameSoftware(a, b) && isInit(a) === isInit(b),
  sameName,
  (a, b) => sameData(a, b) && isInit(a) === isInit(b),
  (a, b) => isFirst(a) && isFirst(b),
];

type Pod = readonly Instance[];

/** Whether some container that keeps data is like one of the other pod. */
function by(isLike: Likeness<Instance>): Likeness<Pod> {
  return (old, fresh) =>
    old.some(
      (a) =>
        !isInit(a) &&
        dataMountsOf(a).length > 0 &&
        fresh.some((b) => !isInit(b) && isJob(a.workload) === isJob(b.workload) && isLike(a, b)),
    );
}

/** How a workload that leaves is known again in one that comes. */
const POD_LIKENESSES: readonly Likeness<Pod>[] = [
  by((a, b) => sameData(a, b) && sameSoftware(a, b)),
  by((a, b) => a.workload.name === b.workload.name && sameSoftware(a, b)),
  by((a, b) => sameData(a, b) && a.program !== undefined && b.program !== undefined),
  by(
    (a, b) =>
      sameSoftware(a, b) &&
      a.workload.owner?.target === b.workload.owner?.target &&
      a.workload.namespace === b.workload.namespace,
  ),
  by(
    (a, b) =>
      sameSoftware(a, b) &&
      a.workload.renderedBy !== undefined &&
      a.workload.renderedBy.chartName === b.workload.renderedBy?.chartName,
  ),
  // The image is published under another name.
  by(
    (a, b) =>
      a.workload.namespace === b.workload.namespace &&
      (a.workload.name === b.workload.name ||
        (sameName(a, b) && a.workload.owner?.target === b.workload.owner?.target)) &&
      dataMountsOf(a).some((old) => b.mounts.some(({ mountPath }) => mountPath === old.mountPath)),
  ),
];

/** Follows each container through the change, also where it or its workload gets another name, kind or namespace. */
export const containerChangesOf = once((comparison: Comparison): ContainerChange[] => {
  const podOf = (resource: Resource | undefined, cluster: Cluster): Pod | undefined =>
    resource && isWorkload(resource) ? instancesOf(resource, cluster) : undefined;
  const pods = comparison.objects.map(
    ({ before, after }) => [podOf(before, comparison.before), podOf(after, comparison.after)] as const,
  );
  const staying = pods.flatMap(([old, fresh]) => (old && fresh ? [[old, fresh] as const] : []));
  const leaving = pods.flatMap(([old, fresh]) => (old && !fresh ? [old] : []));
  const coming = pods.flatMap(([old, fresh]) => (fresh && !old ? [fresh] : []));
  return [...staying, ...match(leaving, coming, POD_LIKENESSES)].flatMap(([old, pod]) =>
    match(old, pod, CONTAINER_LIKENESSES).map(([before, after]) => ({ before, after, pod })),
  );
});
