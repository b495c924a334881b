import { mapAt, textAt, textsAt } from '../data';
import { driverOfProvisioner } from '../../charts/drivers';
import type { ClassView, Driver } from '../../charts/drivers/driver';
import type { KubeObject, StringMap } from './object';
import type { Resource, Release } from '../cluster';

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

/** The provisioner that a release of a known driver runs. */
export function providedBy({ driver, installation }: Release): string | undefined {
  return driver?.classes?.provisioner?.(installation) ?? driver?.classes?.knownAs;
}

/** The known driver behind a class, and its release where the cluster has it. */
export function driverBehind(
  { object, component }: Resource,
  releases: readonly Release[],
): { readonly driver?: Driver; readonly release?: Release } {
  const provisioner = provisionerOf(object);
  const providers = releases.filter((release) => providedBy(release) === provisioner);
  const release = providers.find(({ application }) => application.component === component) ?? providers[0];
  return { driver: release?.driver ?? driverOfProvisioner(provisioner), release };
}
