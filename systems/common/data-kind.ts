import {
  formatPath,
  isMap,
  listAt,
  toPath,
  valueAt,
  type Data,
  type Path,
  type PathLike,
} from '../../core/data';
import { parseImage } from '../../core/kubernetes/image';
import type { GroupKind, KubeObject, StringMap } from '../../core/kubernetes/object';
import * as read from '../../core/read';

/** The other objects of a kind in the same cluster, as far as Git has them. */
export type FindObjects = (kind: string) => readonly KubeObject[];

/** What deleting an object does, where it is the storage itself. */
export interface DataLoss {
  /** Whole sentences, such as `Ceph deletes the pool and every image in it.` */
  readonly text: string;
  /** True where a setting keeps the data, so that removing the object is only a warning. */
  readonly isKept?: boolean;
  readonly safeWay?: string;
}

export interface ProgramVersion {
  /** One of postgres, mysql, mariadb, mongodb, elasticsearch, rabbitmq, minio and ceph. */
  readonly program: string;
  /** As it is written: a number, or the tag of an image. */
  readonly version: string;
  /** Such as `spec.imageName`. */
  readonly field: string;
  /** Whether the operator itself takes the data to a higher major. */
  readonly upgradesInPlace?: boolean;
}

/**
 * What an operator does when claims leave the spec. `drained` claims are deleted once their data has moved, and those
 * that are `handed-over` stay in use or are no longer needed.
 */
export type Dropping = 'deleted' | 'left' | 'refused' | 'drained' | 'handed-over' | 'unknown';

/** A custom resource for which an operator keeps data. `loss` counts where it has no claims. */
export interface DataKind extends GroupKind {
  /** The claims that the operator makes for it. None where its storage is ephemeral. */
  claims?(object: KubeObject, find: FindObjects): ClaimSet[];
  /** For claims that `object` no longer has. By default they are `left`. */
  whenDropped?(claims: ClaimSet, object: KubeObject, find: FindObjects): Dropping;
  /** The safe way to other claims, where the operator has one of its own. */
  readonly replacing?: string;
  /** Whether the operator rejects a change that claims cannot follow, where others pass over it. */
  readonly refusesChanges?: boolean;
  /** Whether it can be deleted and made again with no harm, as long as its claims stay. */
  readonly survivesRecreation?: boolean;
  /** For a kind that is the storage itself, such as a pool or a bucket. Undefined where this one holds no data. */
  loss?(object: KubeObject, find: FindObjects): DataLoss | undefined;
  /**
   * Each way in which a setting of its own exposes data, such as `its pools go with it`, and whether that way is open.
   * One that opens is a lifted protection. Waivers digest the texts.
   */
  exposures?(object: KubeObject): Readonly<Record<string, boolean>>;
  versions?(object: KubeObject): ProgramVersion[];
}

/** The version in a field, if it is set. */
export function versionAt(object: KubeObject, field: string, program: string): ProgramVersion[] {
  const value = valueAt(object, field);
  const isSet = typeof value === 'number' || (typeof value === 'string' && value !== '');
  return isSet ? [{ program, version: String(value), field }] : [];
}

/** The same for a field that names an image. */
export function imageVersionAt(object: KubeObject, field: string, program: string): ProgramVersion[] {
  return versionAt(object, field, program).map((programVersion) => ({
    ...programVersion,
    version: parseImage(programVersion.version).tag,
  }));
}

/** What becomes of claims when their object is deleted. */
export interface Retention {
  /** Undefined for an operator that is not known. */
  readonly areDeleted?: boolean;
  /** The reason, such as `deleteClaim is true`. */
  readonly because: string;
}

/** Claims that an operator makes from one place in a spec. */
export interface ClaimSet extends Retention {
  /** What tells it from the object's others. Under another name, the claims are other claims. */
  readonly name: string;
  readonly field: string;
  readonly size?: string;
  /** Undefined for the cluster's default. */
  readonly className?: string;
  /** The other settings that a claim cannot follow once it exists. */
  readonly fixed: Data;
  /** Into how many parts the data is split. Replicas hold copies, and do not count. */
  readonly shards?: number;
  /** Set where the claims may have no owner, not even a StatefulSet. Argo CD then goes by their labels. */
  readonly unowned?: { readonly labels: StringMap; readonly annotations: StringMap };
}

export const OWNED: Retention = { areDeleted: true, because: 'it owns them' };

/** For a setting that deletes the claims when it has this value. */
export function deletedIf(setting: string, value: unknown, deleting: string | boolean): Retention {
  const areDeleted = value === deleting;
  return { areDeleted, because: `${setting} is ${areDeleted ? '' : 'not '}${deleting}` };
}

/** The keys under which operators put a claim, or its spec, beside their own short forms. */
const WRAPPERS = ['volumeClaimTemplate', 'pvcTemplate', 'persistentVolumeClaim', 'volumeClaimSpec', 'spec'];
const SIZES = [
  'resources.requests.storage',
  'requests.storage',
  'storage',
  'storageSize',
  'volumeSize',
  'size',
  'capacity',
];
const CLASS_KEYS = ['storageClassName', 'storageClass', 'class'];

function layersOf(value: unknown): Data[] {
  return isMap(value) ? [value, ...WRAPPERS.flatMap((key) => layersOf(value[key]))] : [];
}

export const claimMetadata = read.shape({ labels: read.textMap, annotations: read.textMap });

/** Reads the storage at `path`, be it a claim template, a claim's spec or a short form such as `{ size, class }`. */
export function claimsAt(object: KubeObject, path: PathLike, name: string, retention: Retention): ClaimSet {
  const layers = layersOf(valueAt(object, path));
  const all = (...keys: string[]): unknown[] =>
    layers.flatMap((layer) => keys.map((key) => valueAt(layer, key))).filter((one) => one ?? false);
  const text = (keys: string[]): string | undefined =>
    all(...keys)
      .filter((one) => typeof one !== 'object')
      .map(String)[0];
  return {
    ...retention,
    name,
    field: formatPath(toPath(path)),
    size: text(SIZES),
    className: text(CLASS_KEYS),
    fixed: {
      accessModes: read.texts(all('accessModes')[0] ?? ['ReadWriteOnce']).toSorted(),
      volumeMode: text(['volumeMode']) ?? 'Filesystem',
      selector: all('selector')[0],
      dataSource: text(['dataSourceRef.name', 'dataSource.name']),
    },
  };
}

/** Those of the paths at which the object has a map. */
export function present<T extends PathLike>(object: KubeObject, ...paths: T[]): T[] {
  return paths.filter((path) => isMap(valueAt(object, path)));
}

/** The items of a list, each with its path. One without a name goes by its position. */
export function itemsAt(object: KubeObject, path: PathLike): { at: Path; name: string }[] {
  return listAt(object, path).map((item, index) => ({
    at: [...toPath(path), index],
    name: read.text(valueAt(item, 'name') ?? valueAt(item, 'metadata.name')) || String(index),
  }));
}
