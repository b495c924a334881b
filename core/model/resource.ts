import { asApplication, isArgocd, type Application } from '../argocd/application';
import { asProject, type Project } from '../argocd/project';
import type { Data, Path } from '../data';
import type { ManagedObject } from '../fate/transition';
import type { Location, Subject } from '../finding';
import { knownScope } from '../kubernetes/builtin-apis';
import { asCrd, type Crd } from '../kubernetes/crd';
import { groupKindOf, KINDS, targetOf, type KubeObject } from '../kubernetes/object';
import {
  asSnapshotClass,
  asStorageClass,
  type SnapshotClass,
  type StorageClass,
} from '../kubernetes/storage-class';
import { asClaim, asVolume, type Claim, type Volume } from '../kubernetes/volume';
import { asWorkload, podTemplatePath, type Workload } from '../kubernetes/workload';
import type { Release } from './release';

/** The placeholder for a part of a rendered object that differs between renders, such as a generated password. */
export const RANDOM = '(random)';

/** What only a cluster file knows about an object. A rule may use it to word its hint, but must work without it. */
export interface ComponentNote {
  readonly name: string;
  readonly type: string;
  readonly hasOwnProject: boolean;
  /** Whether its chart lies in this repository, and changes with it. */
  readonly hasOwnChart?: boolean;
  /** Its `project` and `sync`, as the user states them. */
  readonly stated?: Data;
  /** Whether the user says that something else installs its driver. */
  readonly isInstalledElsewhere?: boolean;
  /** For a mirror or a wrapper: the upstream chart behind it, that chart's version, and the key of its values. */
  readonly knownChart?: string;
  readonly chartVersion?: string;
  readonly valuesKey?: string;
}

/** Why an Application differs from what its set generates. */
export interface PartialUpdate {
  /** The setting of the set. */
  readonly cause: string;
  /** The fields that differ. Absent if that cannot be told, and the Application is then as it is generated. */
  readonly fields?: readonly string[];
  /** The Application as the set generates it. Present together with `fields`. */
  readonly generated?: KubeObject;
}

/** A field of an object that a patch has set or removed. */
export interface PatchedValue {
  readonly path: Path;
  readonly value: unknown;
  locate(): Location;
}

/** An object, generated, written by hand or rendered by a chart, with its location in the user's input. */
export interface Resource extends Subject, ManagedObject {
  readonly kind: string;
  readonly name: string;
  /** A Cluster fills in the owner, and the namespace. An Application that is `generatedBy` a set has no owner. */
  readonly owner?: Resource & Application;
  readonly generatedBy?: Resource;
  readonly partialUpdate?: PartialUpdate;
  /** True for a set that is taken to update its Applications in full, whatever its settings say. */
  readonly updatesEveryField?: boolean;
  readonly renderedBy?: Release;
  /** Whether a template of this repository prints it, and not a chart or a dependency from elsewhere. */
  readonly isFromOwnTemplate?: boolean;
  /** Whether its name, its namespace or its presence differs from render to render. */
  readonly hasUnstableIdentity?: boolean;
  /** For a root that a kustomization or a chart builds: the kustomization or the Chart.yaml, as findings name files. */
  readonly builtFrom?: string;
  /** True for a root Application that syncs its own file, as that of a generated cluster does. */
  readonly syncsItself?: boolean;
  /** `namespace_name`, for an Application that is known to lie outside the namespace of its Argo CD. */
  readonly instanceName?: string;
  /** A key from the source map that pairs the object across a change, even if a new prefix or namespace has renamed it. */
  readonly stableKey?: string;
  /** From the source map: the project allows only the objects of one folder. Those objects are judged instead. */
  readonly hasDerivedRights?: boolean;
  /** Set by the source map if the user declares the object directly. A report does not list it below its Application. */
  readonly isListedAlone?: boolean;
  readonly component?: ComponentNote;
  /** From the source map: what patches have set at or below the `at` of a finding, in the order of the patches. */
  readonly patchedValues?: (at: Path) => readonly PatchedValue[];
}

export type ApplicationResource = Resource & Application;
export type WorkloadResource = Resource & Workload;
export type ClaimResource = Resource & Claim;
export type ClassResource = Resource & StorageClass;

export const isApplication = <T extends Resource>(resource: T): resource is T & Application =>
  isArgocd(resource.object, 'Application');
export const isProject = <T extends Resource>(resource: T): resource is T & Project =>
  isArgocd(resource.object, 'AppProject');
export const isCrd = <T extends Resource>(resource: T): resource is T & Crd =>
  resource.kind === KINDS.crd.kind;
export const isWorkload = <T extends Resource>(resource: T): resource is T & Workload =>
  podTemplatePath(resource.object) !== undefined;
export const isStorageClass = <T extends Resource>(resource: T): resource is T & StorageClass =>
  resource.kind === 'StorageClass';
export const isSnapshotClass = <T extends Resource>(resource: T): resource is T & SnapshotClass =>
  resource.kind === 'VolumeSnapshotClass';
export const isClass = <T extends Resource>(resource: T): resource is T & (StorageClass | SnapshotClass) =>
  isStorageClass(resource) || isSnapshotClass(resource);
export const isClaim = <T extends Resource>(resource: T): resource is T & Claim =>
  resource.kind === 'PersistentVolumeClaim';
export const isVolume = <T extends Resource>(resource: T): resource is T & Volume =>
  resource.kind === 'PersistentVolume';

type TypedKind = readonly [is: (resource: Resource) => boolean, parse: (object: KubeObject) => object];

const TYPES: readonly TypedKind[] = [
  [isApplication, asApplication],
  [isProject, asProject],
  [isCrd, asCrd],
  [isStorageClass, asStorageClass],
  [isSnapshotClass, asSnapshotClass],
  [isClaim, asClaim],
  [isVolume, asVolume],
  [isWorkload, asWorkload],
];

/** The one place where an object gets its typed fields. */
export function toResource<T extends Omit<Subject, 'target'>>(object: KubeObject, origin: T): Resource & T {
  const known = { target: targetOf(object), object, kind: object.kind, name: object.metadata.name };
  return Object.assign(known, origin, TYPES.find(([is]) => is(known as Resource))?.[1](object));
}

/** The object's effective namespace, unless it is cluster-scoped. */
export function namespaceOf({ metadata }: KubeObject, owner?: Application): string {
  return metadata.namespace || owner?.destinationNamespace || 'default';
}

/** Sets the owner, and the namespace of a built-in kind too, so that a Cluster need not copy each object a second time. */
export function withOwner<T extends Resource>(resource: T, owner: ApplicationResource | undefined): T {
  const isNamespaced = knownScope(groupKindOf(resource.object)) !== 'cluster';
  return { ...resource, owner, namespace: isNamespaced ? namespaceOf(resource.object, owner) : undefined };
}
