import * as read from '../read';
import { annotationOf, type KubeObject, type StringMap } from './object';

const fields = read.shape({
  spec: read.shape({
    storageClassName: read.text,
    volumeName: read.text,
    persistentVolumeReclaimPolicy: read.or(read.text, 'Retain'),
    accessModes: read.texts,
    claimRef: read.shape({ namespace: read.text, name: read.text }),
    csi: read.shape({ driver: read.text, volumeHandle: read.text, volumeAttributes: read.textMap }),
  }),
  status: read.shape({ phase: read.text }),
});

interface ClaimOrVolume {
  /** Empty without a class. */
  readonly className: string;
  /** Empty unless it was read from a cluster. */
  readonly phase: string;
}

export interface Claim extends ClaimOrVolume {
  readonly volumeName: string;
  /** The node that the scheduler has chosen for the first pod that uses the claim. */
  readonly selectedNode?: string;
}

export interface Volume extends ClaimOrVolume {
  readonly reclaimPolicy: string;
  readonly csiDriver: string;
  readonly handle: string;
  readonly attributes: StringMap;
  readonly accessModes: readonly string[];
  readonly claimRef: { readonly namespace: string; readonly name: string };
  /** Undefined for a volume that was made by hand. */
  readonly provisionedBy?: string;
}

/** Kubernetes still prefers this deprecated annotation to `storageClassName`. */
const BETA_CLASS = 'volume.beta.kubernetes.io/storage-class';

export const asClaim = read.once((object: KubeObject): Claim => {
  const { spec, status } = fields(object);
  return {
    className: annotationOf(object, BETA_CLASS) ?? spec.storageClassName,
    phase: status.phase,
    volumeName: spec.volumeName,
    selectedNode: annotationOf(object, 'volume.kubernetes.io/selected-node'),
  };
});

export const asVolume = read.once((object: KubeObject): Volume => {
  const { spec, status } = fields(object);
  return {
    className: annotationOf(object, BETA_CLASS) ?? spec.storageClassName,
    phase: status.phase,
    reclaimPolicy: spec.persistentVolumeReclaimPolicy,
    csiDriver: spec.csi.driver,
    handle: spec.csi.volumeHandle,
    attributes: spec.csi.volumeAttributes,
    accessModes: spec.accessModes,
    claimRef: spec.claimRef,
    provisionedBy: annotationOf(object, 'pv.kubernetes.io/provisioned-by'),
  };
});
