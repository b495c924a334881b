import { ignoredPaths } from '../../core/argocd/ignored';
import { mapsAt, startsWith, textAt, type Path } from '../../core/data';
import { Failure } from '../../core/errors';
import { isBeingDeleted, type KubeObject } from '../../core/kubernetes/object';
import { asStatefulSet, scalingOf } from '../../core/kubernetes/stateful-set';
import { asWorkload, mountedClaims } from '../../core/kubernetes/workload';
import type { Cluster } from '../../core/model/cluster';
import type { Resource, WorkloadResource } from '../../core/model/resource';
import { listed } from '../../core/text';
import { POD, type KubeApi } from '../load/live/api';
import type { Due } from './move';
import { override, type Override } from './overrides';

const REPLICAS = ['spec', 'replicas'];
const KEDA_PAUSE = ['metadata', 'annotations', 'autoscaling.keda.sh/paused-replicas'];

/** The field that stops the pods of each kind. A HorizontalPodAutoscaler leaves a workload with no replicas alone. */
const STOPS: Readonly<Record<string, readonly [Path, unknown]>> = {
  Deployment: [REPLICAS, 0],
  ReplicaSet: [REPLICAS, 0],
  Rollout: [REPLICAS, 0],
  StatefulSet: [REPLICAS, 0],
  CronJob: [['spec', 'suspend'], true],
};

/** Whether a StatefulSet gives a claim of this name to one of its replicas, also to one that it does not have now. */
export function isFromTemplateOf(object: KubeObject, claimName: string): boolean {
  const withoutOrdinal = (name: string): string => name.slice(0, name.lastIndexOf('-') + 1);
  const prefix = withoutOrdinal(claimName);
  const claims = asStatefulSet(object)?.claimsOf(0) ?? [];
  return (
    /^\d+$/.test(claimName.slice(prefix.length)) &&
    claims.some(({ metadata }) => withoutOrdinal(metadata.name) === prefix)
  );
}

/** The workloads in Git whose pods mount one of the claims. */
export function writersOf(
  desired: Cluster,
  namespace: string,
  claimNames: readonly string[],
): WorkloadResource[] {
  return desired.workloads.filter(
    (workload) =>
      workload.namespace === namespace &&
      claimNames.some(
        (name) => mountedClaims(workload).includes(name) || isFromTemplateOf(workload.object, name),
      ),
  );
}

function stoppingField(resource: Resource, path: Path, value: unknown): Override[] {
  const { object, namespace, owner, target } = resource;
  const ignored = owner ? ignoredPaths(object, namespace, owner.object) : [];
  if (ignored.some((steps) => steps.length > 0 && startsWith(path, steps)))
    throw new Failure(
      `${owner?.target} ignores differences in ${path.join('.')} of ${target}, so a change in Git would not stop its pods.`,
      'Take that entry out of ignoreDifferences until the move is done. Merge that, and run this command again.',
    );
  return override(resource, path, value);
}

/** The overrides that Git still needs to stop the writers. Throws for a writer that Git cannot stop safely. */
export function missingStops(writers: readonly WorkloadResource[], desired: Cluster): Override[] {
  return writers.flatMap((writer) => {
    const stop = STOPS[writer.kind];
    if (!stop)
      throw new Failure(
        `${writer.target} mounts the claim, and a ${writer.kind} cannot be scaled to zero.`,
        'Take it out of Git until the move is done. Merge that, and run this command again.',
      );
    if (asStatefulSet(writer.object)?.deletesClaimsWhenScaled)
      throw new Failure(
        `${writer.target} deletes its claims when it is scaled down.`,
        'Set persistentVolumeClaimRetentionPolicy.whenScaled to Retain. Merge that, and run this command again.',
      );
    const scalers = desired
      .ofKind('ScaledObject')
      .filter(
        ({ namespace, object }) =>
          namespace === writer.namespace && scalingOf(object)?.target === writer.target,
      );
    return [
      ...stoppingField(writer, ...stop),
      ...scalers.flatMap((scaler) => stoppingField(scaler, KEDA_PAUSE, '0')),
    ];
  });
}

/** The pods that mount one of the claims and have not ended. One that is being deleted may still write. */
export async function podsMounting(
  api: KubeApi,
  namespace: string,
  claimNames: readonly string[],
): Promise<KubeObject[]> {
  const pods = await api.list(POD, (pod) => pod, namespace);
  return pods.filter(
    (pod) =>
      !['Succeeded', 'Failed'].includes(textAt(pod, 'status.phase') ?? '') &&
      mountedClaims(asWorkload(pod)).some((name) => claimNames.includes(name)),
  );
}

/** A Deployment's ReplicaSets and a CronJob's Jobs are named after it, with one more word. */
function isPodOf(pod: KubeObject, writer: WorkloadResource): boolean {
  const between = { Deployment: 'ReplicaSet', Rollout: 'ReplicaSet', CronJob: 'Job' }[writer.kind];
  return mapsAt(pod, 'metadata.ownerReferences').some(({ kind, name }) =>
    between
      ? kind === between && String(name).slice(0, String(name).lastIndexOf('-')) === writer.name
      : kind === writer.kind && name === writer.name,
  );
}

/** Throws if one of the pods would outlast the writers, because nothing in Git has started it. */
export function refuseUnknownPods(pods: readonly KubeObject[], writers: readonly WorkloadResource[]): void {
  const unknown = pods.find((pod) => !isBeingDeleted(pod) && !writers.some((writer) => isPodOf(pod, writer)));
  if (!unknown) return;
  const [owner] = mapsAt(unknown, 'metadata.ownerReferences');
  const origin = owner ? ` of ${String(owner.kind)}/${String(owner.name)}` : '';
  throw new Failure(
    `The pod ${unknown.metadata.namespace}/${unknown.metadata.name}${origin} mounts the claim, and belongs to no workload in Git.`,
    'Stop it, or wait until it has ended. Then run this command again.',
  );
}

/** Waits for the pods to end. Undefined once none is left. */
export function awaitPods(pods: readonly KubeObject[]): Due | undefined {
  const names = listed(pods.map(({ metadata }) => metadata.name));
  return pods.length > 0
    ? { needs: 'time', because: `These pods have not stopped yet: ${names}.` }
    : undefined;
}
