import type { TProperties } from '@sinclair/typebox';
import { baseProps, chartProps, snapshotsProps } from '../props/component';
import { byName, group, oneOf, optional } from '../props/fields';
import { classProps, driverClassDefaults } from '../props/storage-class';
import { awsEfs } from './aws-efs';
import { csiDriverNfs } from './csi-driver-nfs';
import type { Driver } from './driver';
import { helm } from './helm';
import { hetznerCsi } from './hetzner-csi';
import { nfsSubdir } from './nfs-subdir';
import { snapshotController } from './snapshot-controller';
import { staticVolumes } from './static';
import { yandexDisk } from './yandex-disk';
import { classes as classesOnly } from './classes';
import { manifests } from './manifests';
import { awsEbs } from './aws-ebs';
import { csiDriverSmb } from './csi-driver-smb';
import { democraticCsi } from './democratic-csi';
import { localPath } from './local-path';
import { longhorn } from './longhorn';
import { cephCsiDrivers, rookCeph } from './rook-ceph';
import { rookCephCluster } from './rook-ceph-cluster';

export const DRIVERS = [
  csiDriverNfs,
  nfsSubdir,
  hetznerCsi,
  awsEfs,
  awsEbs,
  yandexDisk,
  longhorn,
  rookCeph,
  cephCsiDrivers,
  rookCephCluster,
  csiDriverSmb,
  democraticCsi,
  localPath,
  staticVolumes,
  snapshotController,
  helm,
  classesOnly,
  manifests,
] as readonly Driver[];

let known = DRIVERS;

/** The built-in drivers, and those of the repository that is open. */
export const allDrivers = (): readonly Driver[] => known;

/** Sets the repository's own drivers. A process works on one repository at a time. Throws if two have one type. */
export function useDrivers(own: readonly Driver[]): void {
  const all = [...new Set([...DRIVERS, ...own])];
  const twin = all.find((driver, index) => all.findIndex(({ type }) => type === driver.type) < index);
  if (twin) throw new Error(`There is already a driver of the type ${twin.type}. Give yours another.`);
  known = all;
}

export function driverOfType(type: unknown): Driver | undefined {
  return known.find((driver) => driver.type === type);
}

export function driverOfChart(chart: string): Driver | undefined {
  return known.find((driver) => driver.chart?.upstream?.name === chart);
}

export function driverOfProvisioner(provisioner: string): Driver | undefined {
  return known.find(({ classes }) => {
    if (classes?.knownAs === undefined) return false;
    // A name with a dot is a whole name, and smb.nfs.csi.k8s.io is not nfs.csi.k8s.io.
    return classes.knownAs.includes('.')
      ? provisioner === classes.knownAs
      : provisioner.includes(classes.knownAs);
  });
}

/** Every key that a component of this type takes. */
export function componentProps({
  type,
  summary,
  props,
  chart,
  classes,
  isInstalledElsewhere,
}: Driver): TProperties {
  const storageClass = classes && { ...classProps, ...driverClassDefaults(classes), ...classes.props };
  return {
    type: oneOf(summary, [type]),
    ...baseProps,
    ...(chart && chartProps),
    ...(classes && (chart ?? isInstalledElsewhere) && snapshotsProps),
    ...props,
    ...(storageClass && { storageClasses: optional(byName('Classes, by name.', group('', storageClass))) }),
  };
}
