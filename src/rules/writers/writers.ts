import { canonical, groupBy, textAt, unlessEmpty, mapAt, valueAt } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { joinPath, isPersistent, type Mount } from '../../../core/kubernetes/mounts';
import { pinnedNodeOf } from '../../../core/kubernetes/scheduling';
import { asStatefulSet, scalingOf } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { DatasetClaim } from '../../../core/model/dataset';
import { isWorkload, type Resource, type WorkloadResource } from '../../../core/model/resource';
import * as read from '../../../core/read';
import type { SecondServer } from '../../../systems/common/program';
import { instancesOf, isInit, isJob, type Instance } from '../containers/instance';
import { datasetsOf } from '../data/datasets';

/** A server that must have its data folder to itself, and has that folder on a persistent volume. */
export interface Writer extends Instance {
  readonly secondServer: SecondServer;
  readonly place: Mount;
  /** The same for two writers whose folder is the same, by whatever claim or volume they reach it. */
  readonly folderId: string;
  /** The folder as the pod states it, for a digest. */
  readonly folderState: readonly unknown[];
  /** Whether each node has a folder of its own at that place. */
  readonly isOnNode: boolean;
  /** Whether each pod of the workload gets another folder. */
  readonly isPerPod: boolean;
  readonly claim?: DatasetClaim;
  readonly accessModes: readonly string[];
}

export const EFFECTS: Readonly<Record<SecondServer, string>> = {
  corrupts:
    'Its lock does not hold across containers, so both servers write the same files and corrupt them.',
  overwrites: 'It takes no lock, so each server overwrites what the other has saved.',
  'locked-out': 'The first server locks the files, so the second cannot start.',
};

const claimsIn = read.once(
  (cluster: Cluster) =>
    new Map(
      datasetsOf(cluster).flatMap(({ subject, claims }) =>
        claims.map((claim) => [`${subject.namespace}/${claim.object.metadata.name}`, claim] as const),
      ),
    ),
);

/** The storage behind a PersistentVolume and the path in it, named in the same way as for a pod's inline volume. */
function storageOf({ object, name }: Resource): readonly [storage: string, path: string] {
  const text = (field: string): string => textAt(object.spec, field) ?? '';
  const server = text('nfs.server') || text('csi.volumeAttributes.server');
  if (server) {
    const folders = [
      'nfs.path',
      'csi.volumeAttributes.share',
      'csi.volumeAttributes.subDir',
      'csi.volumeAttributes.subdir',
    ];
    return [`the nfs volume ${server}`, joinPath(...folders.map(text))];
  }
  const path = text('hostPath.path') || text('local.path');
  const nodes = unlessEmpty(mapAt(object.spec, 'nodeAffinity'));
  if (path) return [nodes ? canonical(nodes) : 'the node', path];
  const handle = text('csi.volumeHandle');
  return [handle ? `${text('csi.driver')} ${handle}` : `the volume ${name}`, '/'];
}

function isPerPod({ workload, launch }: Instance, { volume, path }: Mount): boolean {
  const statefulSet = asStatefulSet(workload.object);
  if (!statefulSet) return false;
  const firstClaim = `${volume}-${workload.name}-${statefulSet.firstOrdinal}`;
  return (
    statefulSet.claimsOf(0).some(({ metadata }) => metadata.name === firstClaim) ||
    [...launch.variables.values()].some((value) => value === `${workload.name}-0` && path.includes(value))
  );
}

export function asWriter(instance: Instance, cluster: Cluster): Writer | undefined {
  const { workload, program, launch, folders } = instance;
  const place = folders[0]?.place;
  const secondServer = program?.secondServer?.(launch);
  if (!secondServer || !place || !isPersistent(place) || isInit(instance) || isJob(workload))
    return undefined;
  const source = workload.pod.volumes.find(({ name }) => name === place.volume);
  const isReadOnly = source?.types.some((type) => valueAt(source.written, [type, 'readOnly']) === true);
  // A path with a variable that only the running pod knows, such as its name, may differ for each pod.
  if (place.isReadOnly || isReadOnly || place.path.includes('$')) return undefined;
  const claim = claimsIn(cluster).get(`${workload.namespace}/${place.store.claimName}`);
  const [storage, root] = claim?.volume ? storageOf(claim.volume) : [place.store.label, '/'];
  return {
    ...instance,
    secondServer,
    place,
    claim,
    folderId: `${storage} ${joinPath(root, place.path)}`,
    folderState: [place.store.claimName ?? source?.written, place.path],
    isOnNode: storage === 'the node',
    isPerPod: isPerPod(instance, place),
    accessModes: read.texts(valueAt(claim?.object, 'spec.accessModes')),
  };
}

export function writersOf(workload: WorkloadResource, cluster: Cluster): Writer[] {
  if (workload.pod.volumes.length === 0 && workload.kind !== 'StatefulSet') return [];
  return instancesOf(workload, cluster).flatMap((instance) => asWriter(instance, cluster) ?? []);
}

const autoscalersIn = read.once(({ resources }: Cluster) =>
  groupBy(
    resources.flatMap((resource) => {
      const scaling = scalingOf(resource.object);
      return scaling ? { ...scaling, resource } : [];
    }),
    ({ resource, target }) => `${resource.namespace}/${target}`,
  ),
);

/** The most pods that a workload runs, and the autoscaler that decides it. An autoscaler leaves zero replicas alone. */
export function mostPodsOf(
  { namespace, target, replicas }: WorkloadResource,
  cluster: Cluster,
): { readonly pods: number; readonly autoscaler?: Resource } {
  const [scaling] = autoscalersIn(cluster).get(`${namespace}/${target}`) ?? [];
  const isActive = scaling && (replicas > 0 || scaling.resource.kind === 'ScaledObject');
  return isActive && scaling.ceiling > replicas
    ? { pods: scaling.ceiling, autoscaler: scaling.resource }
    : { pods: replicas };
}

/** Whether two pods surely see the same folder. On a host path they do only if both are pinned to one node. */
export function surelyMeet(a: Writer, b: Writer): boolean {
  const node = pinnedNodeOf(a.workload.pod);
  return !a.isOnNode || (node !== undefined && node === pinnedNodeOf(b.workload.pod));
}

/** Kubernetes gives such a claim to one pod at a time. */
export const isForOnePod = ({ accessModes }: Writer): boolean => accessModes.includes('ReadWriteOncePod');

/** Whether a server newly gets a host path or an export, which a workload of any other Application may have too. */
export function opensFolderWithoutClaim({ before, after }: Pair<Resource>, comparison: Comparison): boolean {
  const foldersOf = (resource: Resource | undefined, cluster: Cluster): string[] =>
    (resource && isWorkload(resource) ? writersOf(resource, cluster) : [])
      .filter(({ place }) => place.store.type !== 'claim')
      .map(({ folderId }) => folderId);
  return foldersOf(after, comparison.after).some((id) => !foldersOf(before, comparison.before).includes(id));
}
