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
import type { KubeObject } from '../../core/kubernetes/object';
import type { ClaimSet, Retention } from './data-kind';
import * as read from '../../core/read';

export const OWNED: Retention = { areDeleted: true, because: 'it owns them' };

/** For a setting that deletes the claims when it has this value. */
export function deletedIf(setting: string, value: unknown, deleting: string | boolean): Retention {
  const areDeleted = value === deleting;
  return { areDeleted, because: `${setting} is ${areDeleted ? '' : 'not '}${deleting}` };
}

/** For a field that works like a StatefulSet's `persistentVolumeClaimRetentionPolicy`. */
export function retentionPolicy(object: KubeObject, field: string): Retention {
  return deletedIf(`${field}.whenDeleted`, valueAt(object.spec, `${field}.whenDeleted`), 'Delete');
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

/** Reads the storage at `path`: a claim template, a claim's spec or a short form such as `{ size, class }`. */
export function claimsAt(object: KubeObject, path: PathLike, name: string, retention: Retention): ClaimSet {
  const layers = layersOf(valueAt(object, path));
  const valuesOf = (...keys: string[]): unknown[] =>
    layers.flatMap((layer) => keys.map((key) => valueAt(layer, key))).filter((value) => value ?? false);
  const text = (keys: string[]): string | undefined =>
    valuesOf(...keys)
      .filter((value) => typeof value !== 'object')
      .map(String)[0];
  return {
    ...retention,
    name,
    field: formatPath(toPath(path)),
    size: text(SIZES),
    className: text(CLASS_KEYS),
    fixed: {
      accessModes: read.texts(valuesOf('accessModes')[0] ?? ['ReadWriteOnce']).toSorted(),
      volumeMode: text(['volumeMode']) ?? 'Filesystem',
      selector: valuesOf('selector')[0],
      dataSource: text(['dataSourceRef.name', 'dataSource.name']),
    },
  };
}

/** Returns the paths at which the object has a map. */
export function present<T extends PathLike>(object: KubeObject, ...paths: T[]): T[] {
  return paths.filter((path) => isMap(valueAt(object, path)));
}

/** The items of a list, each with its path. An item without a name is identified by its index. */
export function itemsAt(object: KubeObject, path: PathLike): { at: Path; name: string }[] {
  return listAt(object, path).map((item, index) => ({
    at: [...toPath(path), index],
    name: read.text(valueAt(item, 'name') ?? valueAt(item, 'metadata.name')) || String(index),
  }));
}
