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
import type { KubeObject, StringMap } from '../../core/kubernetes/object';
import * as read from '../../core/read';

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
