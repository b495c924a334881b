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

/** With the server's defaults filled in. */
export interface StorageClass extends ReturnType<typeof storageClass> {
  readonly isDefault: boolean;
  /** Whether a volume goes with its claim. */
  readonly deletes: boolean;
}

export const asStorageClass = read.once((object: KubeObject): StorageClass => {
  const fields = storageClass(object);
  return { ...fields, isDefault: isDefaultClass(object), deletes: fields.reclaimPolicy !== 'Retain' };
});

export interface SnapshotClass {
  /** Its `driver`, under the name that a StorageClass has for it. */
  readonly provisioner: string;
  readonly parameters: StringMap;
  readonly deletionPolicy: string;
  readonly isDefault: boolean;
}

export const asSnapshotClass = read.once((object: KubeObject): SnapshotClass => ({
  provisioner: read.text(object.driver),
  parameters: read.textMap(object.parameters),
  deletionPolicy: read.text(object.deletionPolicy),
  isDefault: annotationOf(object, DEFAULT_SNAPSHOT_CLASS) === 'true',
}));

/** The provisioner of a StorageClass, or the driver of a VolumeSnapshotClass. */
export function provisionerOf(object: KubeObject): string {
  return read.text(object.provisioner ?? object.driver);
}

export function parametersOf(object: KubeObject): StringMap {
  return read.textMap(object.parameters);
}

/** The fields of a StorageClass that cannot change. */
export function immutableClassFields(object: KubeObject): Readonly<Record<string, string | StringMap>> {
  const { provisioner, parameters, reclaimPolicy, volumeBindingMode } = asStorageClass(object);
  return { provisioner, parameters, reclaimPolicy, volumeBindingMode };
}

/** What a driver judges a class by. */
export type ClassView = Pick<StorageClass, 'parameters' | 'deletes' | 'mountOptions'>;
