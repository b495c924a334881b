import * as read from '../read';
import { annotationOf, isDefaultClass, type KubeObject, type StringMap } from './object';

export const DEFAULT_SNAPSHOT_CLASS = 'snapshot.storage.kubernetes.io/is-default-class';

const storageClass = read.shape({
  provisioner: read.text,
  parameters: read.textMap,
  reclaimPolicy: read.or(read.text, 'Delete'),
  volumeBindingMode: read.or(read.text, 'Immediate'),
  allowVolumeExpansion: read.flag,
  mountOptions: read.texts,
  allowedTopologies: read.list(
    read.shape({ matchLabelExpressions: read.list(read.shape({ key: read.text, values: read.texts })) }),
  ),
});

/** A StorageClass, with the API server's defaults filled in. */
export type StorageClass = Readonly<ReturnType<typeof asStorageClass>>;

/** `deletes` says whether a volume is deleted together with its claim. */
export const asStorageClass = read.once((object: KubeObject) => {
  const fields = storageClass(object);
  return { ...fields, isDefault: isDefaultClass(object), deletes: fields.reclaimPolicy !== 'Retain' };
});

export type SnapshotClass = Readonly<ReturnType<typeof asSnapshotClass>>;

export const asSnapshotClass = read.once((object: KubeObject) => ({
  /** A snapshot class has `driver` where a StorageClass has `provisioner`. */
  provisioner: read.text(object.driver),
  parameters: read.textMap(object.parameters),
  deletionPolicy: read.text(object.deletionPolicy),
  isDefault: annotationOf(object, DEFAULT_SNAPSHOT_CLASS) === 'true',
}));

export function immutableClassFields(object: KubeObject): Readonly<Record<string, string | StringMap>> {
  const { provisioner, parameters, reclaimPolicy, volumeBindingMode } = asStorageClass(object);
  return { provisioner, parameters, reclaimPolicy, volumeBindingMode };
}

/** The fields of a class that a driver's checks read. */
export type ClassView = Pick<StorageClass, 'parameters' | 'deletes' | 'mountOptions'>;
