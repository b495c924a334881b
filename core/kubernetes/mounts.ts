import { posix } from 'node:path';
import { getOwn, mapAt, textAt } from '../data';
import { withoutTrailingSlash } from '../text';
import type { FindObject, Launch } from './launch';
import type { KubeObject } from './object';
import { asWorkload, type Container, type PodVolume } from './workload';
import { asStatefulSet } from './stateful-set';
import { asClaim } from './volume';

/** What a volume of a pod stands for, whatever the pod calls it. */
export interface Store {
  /** `scratch` goes with the pod, and `other` holds no data: settings, sockets and the node's own folders. */
  readonly type: 'claim' | 'host' | 'remote' | 'scratch' | 'other';
  /** For a reader, such as `the claim db/data`. */
  readonly label: string;
  /** Two stores with one of these in common are the same. */
  readonly ids: readonly string[];
  readonly claimName?: string;
}

/** A folder of a store. */
export interface StorePath {
  readonly store: Store;
  readonly path: string;
}

export interface Mount extends StorePath {
  readonly volume: string;
  readonly mountPath: string;
  readonly isReadOnly: boolean;
}

/** What agents and node plugins mount to reach the node itself. */
const NODE_PATH =
  /^\/((dev|proc|sys|run|etc|boot|tmp|s?bin|lib(64)?|usr(?!\/local\/(?!s?bin|lib|share))|opt\/(cni|bin)|var\/(run|log|tmp|lock|cache)|var\/lib\/(docker(?!\/volumes\/.)|containerd|containers|cni|calico|iscsi))(\/|$)|(var|var\/lib)?$)|\/(kubelet|plugins_registry)(\/|$)|\/plugins\/[^/]*(csi|\.)|\.(sock|socket|conf|ya?ml)$/;

/** For the volumes that name their storage in the pod: the fields that tell which it is. */
const REMOTE_FIELDS: Readonly<Record<string, readonly string[]>> = {
  awsElasticBlockStore: ['volumeID'],
  azureDisk: ['diskName'],
  azureFile: ['shareName'],
  cephfs: [],
  cinder: ['volumeID'],
  gcePersistentDisk: ['pdName'],
  glusterfs: ['endpoints'],
  iscsi: ['iqn'],
  nfs: ['server'],
  rbd: ['image'],
};

export function joinPath(...parts: string[]): string {
  return withoutTrailingSlash(posix.join('/', ...parts));
}

/** The rest of `path` below `folder`. Undefined for a path that is not in it. */
export function below(folder: string, path: string): string | undefined {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`)
    ? path.slice(folder.length)
    : undefined;
}

const storeOf = (type: Store['type'], label: string): Store => ({ type, label, ids: [label] });

function claimRoot(claimName: string, namespace: string, find: FindObject): StorePath {
  const [claim, label] = [find('PersistentVolumeClaim', claimName), `the claim ${namespace}/${claimName}`];
  const ids = [label, claim ? asClaim(claim).volumeName : ''].filter(Boolean);
  return { store: { type: 'claim', label, ids, claimName }, path: '/' };
}

function rootOf(volume: PodVolume, namespace: string, find: FindObject): StorePath {
  const { hostPath, persistentVolumeClaim: claim, written } = volume;
  if (claim) return claimRoot(claim.claimName ?? '', namespace, find);
  if (hostPath) {
    const path = joinPath(hostPath.path);
    const isData = /^(Directory|$)/.test(hostPath.type) && !NODE_PATH.test(path);
    return { store: storeOf(isData ? 'host' : 'other', 'the node'), path };
  }
  // Kubernetes makes an emptyDir of a volume without a source.
  const type = volume.types.find((one) => written[one] !== null) ?? 'emptyDir';
  const [source, fields] = [mapAt(written, [type]), getOwn(REMOTE_FIELDS, type)];
  if (fields) {
    const label = [`the ${type} volume`, ...fields.map((field) => textAt(source, [field]))].join(' ');
    return { store: storeOf('remote', label), path: joinPath(textAt(source, 'path') ?? '') };
  }
  const share = type === 'csi' ? textAt(source, 'volumeAttributes.source') : undefined;
  if (share?.startsWith('//')) return { store: storeOf('remote', 'an SMB server'), path: joinPath(share) };
  const isScratch = type === 'emptyDir' || type === 'ephemeral';
  return { store: storeOf(isScratch ? 'scratch' : 'other', `the ${type} volume ${volume.name}`), path: '/' };
}

/** A pod's volumes by name. A claim template wins over a volume of its name, and stands for its first claim. */
export function volumesOf(workload: KubeObject, namespace: string, find: FindObject): Map<string, StorePath> {
  const claims = asStatefulSet(workload)?.claimsOf(0) ?? [];
  const templateOf = (claim: string): string =>
    claim.slice(0, claim.lastIndexOf(`-${workload.metadata.name}-`));
  return new Map([
    ...asWorkload(workload).pod.volumes.map(
      (volume) => [volume.name, rootOf(volume, namespace, find)] as const,
    ),
    ...claims.map(({ metadata: { name } }) => [templateOf(name), claimRoot(name, namespace, find)] as const),
  ]);
}

/** The deepest first, as it hides those above it. */
export function mountsOf(
  container: Container,
  volumes: ReadonlyMap<string, StorePath>,
  launch: Launch,
): Mount[] {
  return container.volumeMounts
    .flatMap(({ name, mountPath, subPath, subPathExpr, readOnly, mountPropagation }) => {
      const root = volumes.get(name);
      if (!root) return [];
      // Only a node plugin hands mounts back to the node.
      const store: Store =
        mountPropagation === 'Bidirectional' ? { ...root.store, type: 'other' } : root.store;
      const path = joinPath(root.path, subPath || launch.expand(subPathExpr));
      return { store, path, volume: name, mountPath: joinPath(mountPath), isReadOnly: readOnly };
    })
    .sort((a, b) => b.mountPath.length - a.mountPath.length);
}

/** Where a path of the container lies, with the mount that puts it there. Undefined for the container's own files. */
export function placeOf(mounts: readonly Mount[], path: string): Mount | undefined {
  const mount = mounts.find(({ mountPath }) => below(mountPath, path) !== undefined);
  return mount && { ...mount, path: joinPath(mount.path, below(mount.mountPath, path) ?? '') };
}

/** The path at which the container sees a place. */
export function pathTo(mounts: readonly Mount[], place: StorePath): string | undefined {
  return mounts
    .map(({ mountPath, path }) => joinPath(mountPath, below(path, place.path) ?? ''))
    .find((path) => isSamePlace(placeOf(mounts, path), place));
}

export function isPersistent(place: StorePath | undefined): boolean {
  return place !== undefined && place.store.type !== 'scratch' && place.store.type !== 'other';
}

export function isSameStore(a: StorePath | undefined, b: StorePath | undefined): boolean {
  return a?.store.ids.some((id) => b?.store.ids.includes(id)) ?? false;
}

export function isSamePlace(a: StorePath | undefined, b: StorePath | undefined): boolean {
  return isSameStore(a, b) && a?.path === b?.path;
}

/** Whether one of the two holds the other. */
export function overlaps(a: StorePath, b: StorePath): boolean {
  return isSameStore(a, b) && (below(a.path, b.path) ?? below(b.path, a.path)) !== undefined;
}

export function describePlace(place: StorePath | undefined): string {
  if (!place) return "the container's own file system";
  return place.path === '/' || (!isPersistent(place) && place.store.type === 'scratch')
    ? place.store.label
    : `the folder ${place.path} of ${place.store.label}`;
}
