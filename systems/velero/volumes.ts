import { mapAt, textAt, valueAt } from '../../core/data';
import { annotationOf } from '../../core/kubernetes/object';
import { requestedSize } from '../../core/kubernetes/volume';
import type { DatasetClaim } from '../../core/model/dataset';

/** The keys of a PersistentVolume's spec that are not its type. */
const COMMON_KEY =
  /^(accessModes|capacity|claimRef|mountOptions|nodeAffinity|persistentVolumeReclaimPolicy|storageClassName|volume[A-Z]\w+)$/;

const LOCAL_PATH = /^rancher\.io\/local-path$|^cluster\.local\/.*local-path-provisioner/;

/** The type of the volumes of provisioners that are not CSI drivers. */
const TYPES: readonly (readonly [provisioner: RegExp, type: string])[] = [
  [/^(microk8s\.io\/|docker\.io\/|k8s\.io\/minikube-)hostpath$/, 'hostPath'],
  [/^(openebs\.io\/local|kubernetes\.io\/no-provisioner)$/, 'local'],
  [/\/[^/]*nfs/, 'nfs'],
  [/^kubernetes\.io\/aws-ebs$/, 'awsElasticBlockStore'],
  [/^kubernetes\.io\/gce-pd$/, 'gcePersistentDisk'],
  [/^kubernetes\.io\/azure-disk$/, 'azureDisk'],
];

/** The provider of each cloud disk, by CSI driver or volume type. A cloud keeps their snapshots apart from the disk. */
const CLOUD_DISKS = new Map([
  ['ebs.csi.aws.com', 'aws'],
  ['ebs.csi.eks.amazonaws.com', 'aws'],
  ['awsElasticBlockStore', 'aws'],
  ['pd.csi.storage.gke.io', 'gcp'],
  ['gcePersistentDisk', 'gcp'],
  ['disk.csi.azure.com', 'azure'],
  ['azureDisk', 'azure'],
]);

/** The key that holds the source of the claim's volume, such as `csi` or `hostPath`. Undefined if Git does not show it. */
export function volumeTypeOf({
  object,
  volume,
  provisioner,
  storageClass,
}: DatasetClaim): string | undefined {
  if (volume) return Object.keys(mapAt(volume.object, 'spec')).find((key) => !COMMON_KEY.test(key));
  if (provisioner === undefined) return undefined;
  const ofClass = storageClass && (annotationOf(storageClass.object, 'defaultVolumeType') ?? 'hostPath');
  return provisionedTypeOf(provisioner, annotationOf(object, 'volumeType') ?? ofClass);
}

/** The type of a provisioner's volumes. `asked` is the type that an annotation asks of the local-path provisioner. */
export function provisionedTypeOf(provisioner: string, asked?: string): string | undefined {
  if (LOCAL_PATH.test(provisioner)) return asked && (asked.toLowerCase() === 'local' ? 'local' : 'hostPath');
  return provisioner.includes('/') ? TYPES.find(([pattern]) => pattern.test(provisioner))?.[1] : 'csi';
}

/** Undefined if Git does not show it. The name of a CSI driver has no slash. */
export function isCsi({ volume, provisioner }: DatasetClaim): boolean | undefined {
  if (volume) return volume.csiDriver !== '';
  return provisioner === undefined ? undefined : !provisioner.includes('/');
}

export function cloudOf(claim: DatasetClaim): string | undefined {
  return CLOUD_DISKS.get(claim.provisioner ?? '') ?? CLOUD_DISKS.get(volumeTypeOf(claim) ?? '');
}

export function capacityOf({ object, volume }: DatasetClaim): unknown {
  return valueAt(volume?.object, 'spec.capacity.storage') ?? requestedSize(object);
}

export const isBlock = ({ object }: DatasetClaim): boolean => textAt(object, 'spec.volumeMode') === 'Block';
