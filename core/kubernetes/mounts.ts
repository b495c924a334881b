import { posix } from 'node:path';
import { getOwn, mapAt, textAt, valueAt } from '../data';
import { withoutTrailingSlash } from '../text';
import type { FindObject, Launch } from './launch';
import type { KubeObject } from './object';
import { asStatefulSet } from './stateful-set';
import { asClaim, asVolume } from './volume';
import { asWorkload, type Container, type PodVolume } from './workload';

/** The storage behind a volume of a pod, whatever name the pod gives to the volume. */
export interface Store {
  /** `scratch` is deleted with the pod. `other` holds no data, but settings, sockets or the node's system folders. */
  readonly type: 'claim' | 'host' | 'remote' | 'scratch' | 'other';
  /** Its name in messages, such as `the claim db/data`. */
  readonly label: string;
  /** Two stores that have one of these ids in common are the same storage. */
  readonly ids: readonly string[];
  readonly claimName?: string;
  /** For a claim whose volume is in Git: the share or the host path that this volume stands for. */
  readonly backing?: StorePath;
}

export interface StorePath {
  readonly store: Store;
  readonly path: string;
}

export interface Mount extends StorePath {
  readonly volume: string;
  readonly mountPath: string;
  readonly isReadOnly: boolean;
}

/** The host paths by which any pod reaches the node itself. They hold no data of the pod. */
const NODE_PATH =
  /^\/((dev|proc|sys|run|boot|tmp|s?bin|lib(64)?|usr\/(local\/)?(s?bin|lib(64|exec)?|src)|opt\/(cni|bin)|var\/(run|log|tmp|lock|cache)|var\/lib\/(docker(?!\/volumes\/.)|containerd|containers|cni|calico|iscsi))(\/|$)|(etc|usr|usr\/share|var|var\/lib)?$)|\/(kubelet|plugins_registry)(\/|$)|\/plugins\/[^/]*(csi|\.)|\.(sock|socket|conf|ya?ml)$/;

/** The settings and shared files of the node's operating system. */
const SYSTEM_FILES =
  /^\/(etc|usr\/(local\/)?share)\/(localtime|timezone|zoneinfo|fonts|hosts|hostname|machine-id|os-release|passwd|group|ssl|pki|ca-certificates|kubernetes|cni|containerd|docker|rancher|systemd|udev|iscsi|lvm|multipath|modprobe\.d|sysctl\.d)(\/|$)/;

/** An application may keep its data in these folders, as Pi-hole does in /etc/pihole. A node agent does not. */
const SYSTEM_FOLDERS = /^\/(etc|usr(?!\/local\/(?!share)))(\/|$)/;

/** For each type of volume that refers to remote storage directly in the pod, the fields that identify that storage. */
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
  const isInside = path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
  return isInside ? path.slice(folder.length) : undefined;
}

const storeOf = (type: Store['type'], label: string): Store => ({ type, label, ids: [label] });

export const claimLabel = (namespace: string | undefined, name: string): string =>
  `the claim ${namespace}/${name}`;

/** The folder behind a PersistentVolume. Undefined for a disk, and for a volume that is tied to certain nodes. */
function backingOf(volume: KubeObject): StorePath | undefined {
  if (valueAt(volume, 'spec.nodeAffinity')) return undefined;
  const hostPath = textAt(volume, 'spec.hostPath.path');
  if (hostPath) return { store: storeOf('host', 'the node'), path: joinPath(hostPath) };
  const { csiDriver, attributes } = asVolume(volume);
  const attribute = (name: string): string =>
    Object.entries(attributes).find(([key]) => key.toLowerCase() === name)?.[1] ?? '';
  if (csiDriver === 'smb.csi.k8s.io')
    return {
      store: storeOf('remote', 'an SMB server'),
      path: joinPath(attribute('source'), attribute('subdir')),
    };
  const [server, path = ''] =
    csiDriver === 'nfs.csi.k8s.io'
      ? [attribute('server'), joinPath(attribute('share'), attribute('subdir'))]
      : [textAt(volume, 'spec.nfs.server'), textAt(volume, 'spec.nfs.path')];
  return server ? { store: storeOf('remote', `the nfs volume ${server}`), path: joinPath(path) } : undefined;
}

function claimRoot(claimName: string, namespace: string, find: FindObject): StorePath {
  const claim = find('PersistentVolumeClaim', claimName);
  const label = claimLabel(namespace, claimName);
  const volumeName = claim ? asClaim(claim).volumeName : '';
  const volume = find('PersistentVolume', volumeName);
  const ids = [label, volumeName].filter(Boolean);
  return { store: { type: 'claim', label, ids, claimName, backing: volume && backingOf(volume) }, path: '/' };
}

/** Whether a workload looks after the node: it sees the node's processes, or runs on every node and reaches into it. */
function isNodeAgent(workload: KubeObject): boolean {
  const { pod, containers } = asWorkload(workload);
  const reachesNode =
    containers.some(({ securityContext }) => securityContext.privileged) ||
    pod.volumes.some(({ hostPath }) => hostPath && NODE_PATH.test(joinPath(hostPath.path)));
  return pod.hostPID || (workload.kind === 'DaemonSet' && reachesNode);
}

function isHostData(path: string, type: string, workload: KubeObject): boolean {
  if (!/^(Directory|File|$)/.test(type) || NODE_PATH.test(path) || SYSTEM_FILES.test(path)) return false;
  return !(type.startsWith('File') || SYSTEM_FOLDERS.test(path)) || !isNodeAgent(workload);
}

function rootOf(volume: PodVolume, workload: KubeObject, namespace: string, find: FindObject): StorePath {
  const { hostPath, persistentVolumeClaim: claim, written } = volume;
  if (claim) return claimRoot(claim.claimName ?? '', namespace, find);
  if (hostPath) {
    const path = joinPath(hostPath.path);
    const isData = isHostData(path, hostPath.type, workload);
    return { store: storeOf(isData ? 'host' : 'other', 'the node'), path };
  }
  // Kubernetes treats a volume without a source as an emptyDir.
  const type = volume.types.find((key) => written[key] !== null) ?? 'emptyDir';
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

/** A pod's volumes by name. A claim template overrides a volume of its name, and stands for its first claim. */
export function volumesOf(workload: KubeObject, namespace: string, find: FindObject): Map<string, StorePath> {
  const { volumes } = asWorkload(workload).pod;
  const roots = new Map(volumes.map((volume) => [volume.name, rootOf(volume, workload, namespace, find)]));
  for (const { metadata } of asStatefulSet(workload)?.claimsOf(0) ?? []) {
    const template = metadata.name.slice(0, metadata.name.lastIndexOf(`-${workload.metadata.name}-`));
    roots.set(template, claimRoot(metadata.name, namespace, find));
  }
  return roots;
}

/** A container's mounts. The deepest comes first, as it hides the folder of any mount above it. */
export function mountsOf(
  container: Container,
  volumes: ReadonlyMap<string, StorePath>,
  launch: Launch,
): Mount[] {
  return container.volumeMounts
    .flatMap(({ name, mountPath, subPath, subPathExpr, readOnly, mountPropagation }) => {
      const root = volumes.get(name);
      if (!root) return [];
      // Only a node plugin uses Bidirectional propagation, and what it mounts is not its own data.
      const store: Store =
        mountPropagation === 'Bidirectional' ? { ...root.store, type: 'other' } : root.store;
      const path = joinPath(root.path, subPath || launch.expand(subPathExpr));
      return { store, path, volume: name, mountPath: joinPath(mountPath), isReadOnly: readOnly };
    })
    .sort((a, b) => b.mountPath.length - a.mountPath.length);
}

/** The store and the folder that hold a path of the container. Undefined for the container's own file system. */
export function placeOf(mounts: readonly Mount[], path: string): Mount | undefined {
  const deepest = mounts.find(({ mountPath }) => below(mountPath, path) !== undefined);
  return deepest && { ...deepest, path: joinPath(deepest.path, below(deepest.mountPath, path) ?? '') };
}

/** A folder of a claim as a folder of the share or the node behind it, if Git shows that. */
export function behindClaim(place: StorePath): StorePath {
  const { backing } = place.store;
  return backing ? { store: backing.store, path: joinPath(backing.path, place.path) } : place;
}

/** The path at which the container sees a folder of a store. */
export function pathTo(mounts: readonly Mount[], place: StorePath): string | undefined {
  return mounts
    .map((mount) => {
      const [root, folder] = isSameStore(mount, place)
        ? [mount, place]
        : [behindClaim(mount), behindClaim(place)];
      return joinPath(mount.mountPath, below(root.path, folder.path) ?? '');
    })
    .find((path) => isSamePlace(placeOf(mounts, path), place));
}

export function isPersistent(place: StorePath | undefined): boolean {
  return place !== undefined && place.store.type !== 'scratch' && place.store.type !== 'other';
}

export function isSameStore(a: StorePath | undefined, b: StorePath | undefined): boolean {
  return a?.store.ids.some((id) => b?.store.ids.includes(id)) ?? false;
}

export function isSamePlace(a: StorePath | undefined, b: StorePath | undefined): boolean {
  if (!a || !b) return false;
  const [first, second] = isSameStore(a, b) ? [a, b] : [behindClaim(a), behindClaim(b)];
  return isSameStore(first, second) && first.path === second.path;
}

/** Whether one of the two folders contains the other. */
export function overlaps(a: StorePath, b: StorePath): boolean {
  return isSameStore(a, b) && (below(a.path, b.path) ?? below(b.path, a.path)) !== undefined;
}

export function describePlace(place: StorePath | undefined): string {
  if (!place) return "the container's own file system";
  return place.path === '/' || place.store.type === 'scratch'
    ? place.store.label
    : `the folder ${place.path} of ${place.store.label}`;
}
