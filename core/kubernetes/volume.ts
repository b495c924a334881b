import * as read from '../read';
import { valueAt } from '../data';
import { annotationOf, type KubeObject } from './object';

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

/** Kubernetes still prefers this deprecated annotation to `storageClassName`. */
const BETA_CLASS = 'volume.beta.kubernetes.io/storage-class';

export const CLAIM_SIZE = ['spec', 'resources', 'requests', 'storage'] as const;

/** The size that a claim or a claim template asks for, as it is written. */
export const requestedSize = (claim: unknown): unknown => valueAt(claim, CLAIM_SIZE);

export const asClaim = read.once((object: KubeObject) => {
  const { spec, status } = fields(object);
  return {
    /** Empty without a class. */
    className: annotationOf(object, BETA_CLASS) ?? spec.storageClassName,
    /** Empty unless the claim was read from a cluster. */
    phase: status.phase,
    volumeName: spec.volumeName,
    /** The node that the scheduler has chosen for the first pod that uses the claim. */
    selectedNode: annotationOf(object, 'volume.kubernetes.io/selected-node'),
  };
});

export const asVolume = read.once((object: KubeObject) => {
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
    /** Undefined for a volume that was created by hand. */
    provisionedBy: annotationOf(object, 'pv.kubernetes.io/provisioned-by'),
  };
});

export type Claim = Readonly<ReturnType<typeof asClaim>>;
export type Volume = Readonly<ReturnType<typeof asVolume>>;
