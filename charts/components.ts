import type * as props from '../imports/props';
import { componentOfType } from './drivers/component';

/** The Amazon EBS CSI driver and its classes. */
export class AwsEbs extends componentOfType<props.AwsEbsProps>('aws-ebs') {}

/** The Amazon EFS CSI driver and its classes. */
export class AwsEfs extends componentOfType<props.AwsEfsProps>('aws-efs') {}

/** The Kubernetes NFS CSI driver and its classes. */
export class CsiDriverNfs extends componentOfType<props.CsiDriverNfsProps>('csi-driver-nfs') {}

/** The SMB CSI driver and its classes. */
export class CsiDriverSmb extends componentOfType<props.CsiDriverSmbProps>('csi-driver-smb') {}

/** democratic-csi and its classes. */
export class DemocraticCsi extends componentOfType<props.DemocraticCsiProps>('democratic-csi') {}

/** Any Helm chart, with classes for the provisioner that it brings. */
export class HelmComponent extends componentOfType<props.HelmComponentProps>('helm') {}

/** Classes for a driver that something else installs. */
export class Classes extends componentOfType<props.ClassesProps>('classes') {}

/** Classes without a provisioner. */
export class StaticVolumes extends componentOfType<props.StaticVolumesProps>('static') {}

/** Kubernetes objects with an Application of their own. */
export class Manifests extends componentOfType<props.ManifestsProps>('manifests') {}

/** The Hetzner Cloud CSI driver and its classes. */
export class HetznerCsi extends componentOfType<props.HetznerCsiProps>('hetzner-csi') {}

/** Rancher's local-path provisioner and its classes. */
export class LocalPath extends componentOfType<props.LocalPathProps>('local-path') {}

/** Longhorn and its classes. */
export class Longhorn extends componentOfType<props.LonghornProps>('longhorn') {}

/** nfs-subdir-external-provisioner and its classes. */
export class NfsSubdir extends componentOfType<props.NfsSubdirProps>('nfs-subdir') {}

/** A Ceph cluster and its classes. */
export class RookCephCluster extends componentOfType<props.RookCephClusterProps>('rook-ceph-cluster') {}

/** Rook's operator. */
export class RookCeph extends componentOfType<props.RookCephProps>('rook-ceph') {}

/** Ceph's CSI drivers, where those that `RookCeph` brings need other values. */
export class CephCsiDrivers extends componentOfType<props.CephCsiDriversProps>('ceph-csi-drivers') {}

/** The snapshot CRDs and their controller. */
export class SnapshotController extends componentOfType<props.SnapshotControllerProps>(
  'snapshot-controller',
) {}

/** Classes for Yandex Cloud disks. */
export class YandexDisk extends componentOfType<props.YandexDiskProps>('yandex-disk') {}
