export { Cluster, type ClusterProps } from './cluster';
export { Component, type ComponentProps, type OutputReference } from './drivers/component';
export { AwsEfs } from './drivers/aws-efs';
export { Classes } from './drivers/classes';
export { CsiDriverNfs } from './drivers/csi-driver-nfs';
export { HelmComponent } from './drivers/helm';
export { HetznerCsi } from './drivers/hetzner-csi';
export { Manifests } from './drivers/manifests';
export { NfsSubdir } from './drivers/nfs-subdir';
export { SnapshotController } from './drivers/snapshot-controller';
export { StaticVolumes } from './drivers/static';
export { YandexDisk } from './drivers/yandex-disk';
export { AwsEbs } from './drivers/aws-ebs';
export { CsiDriverSmb } from './drivers/csi-driver-smb';
export { DemocraticCsi } from './drivers/democratic-csi';
export { LocalPath } from './drivers/local-path';
export { Longhorn } from './drivers/longhorn';
export { CephCsiDrivers, RookCeph } from './drivers/rook-ceph';
export { RookCephCluster } from './drivers/rook-ceph-cluster';
export type * from '../imports/props';

export { defineDriver, type DefinedDriver } from './drivers/define';
export type {
  Driver,
  DriverChart,
  DriverClasses,
  DriverProps,
  Fault,
  Modes,
  Setting,
} from './drivers/driver';
export * as fields from './props/fields';
export type { Pitfall } from '../systems/common/pitfall';
