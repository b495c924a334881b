import { mapAt, textAt, textsAt } from '../data';
import type { KubeObject, StringMap } from './object';

/** The provisioner of a StorageClass, or the driver of a VolumeSnapshotClass. */
export function provisionerOf(object: KubeObject): string {
  return textAt(object, 'provisioner') ?? textAt(object, 'driver') ?? '';
}

export function parametersOf(object: KubeObject): StringMap {
  const entries = Object.entries(mapAt(object, 'parameters'));
  return Object.fromEntries(entries.map(([key, value]) => [key, String((value as string | null) ?? '')]));
}

/** The fields of a StorageClass that cannot change, with the server's defaults. */
export function immutableClassFields(object: KubeObject): Readonly<Record<string, string | StringMap>> {
  return {
    provisioner: provisionerOf(object),
    parameters: parametersOf(object),
    reclaimPolicy: textAt(object, 'reclaimPolicy') ?? 'Delete',
    volumeBindingMode: textAt(object, 'volumeBindingMode') ?? 'Immediate',
  };
}

export function classView(object: KubeObject): ClassView {
  return {
    parameters: parametersOf(object),
    deletes: textAt(object, 'reclaimPolicy') !== 'Retain',
    mountOptions: textsAt(object, 'mountOptions'),
  };
}

/** A StorageClass with the server's defaults filled in. */
export interface ClassView {
  readonly parameters: StringMap;
  readonly deletes: boolean;
  readonly mountOptions: readonly string[];
}
