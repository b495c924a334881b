import { mergeValues } from '../data';
import * as read from '../read';
import type { KubeObject } from './object';

const spec = read.shape({
  replicas: read.or(read.number, 1),
  ordinals: read.shape({ start: read.number }),
  volumeClaimTemplates: read.list(read.shape({ metadata: read.shape({ name: read.text }), spec: read.map })),
  persistentVolumeClaimRetentionPolicy: read.shape({ whenDeleted: read.text, whenScaled: read.text }),
});

export interface StatefulSet {
  readonly replicas: number;
  readonly hasClaims: boolean;
  readonly deletesClaimsWhenDeleted: boolean;
  readonly deletesClaimsWhenScaled: boolean;
  /** The claims that Kubernetes makes for one replica. */
  claimsOf(replica: number): KubeObject[];
}

export const asStatefulSet = read.once((object: KubeObject): StatefulSet | undefined => {
  if (object.kind !== 'StatefulSet') return undefined;
  const {
    replicas,
    ordinals,
    volumeClaimTemplates,
    persistentVolumeClaimRetentionPolicy: policy,
  } = spec(object.spec);
  return {
    replicas,
    hasClaims: volumeClaimTemplates.length > 0,
    deletesClaimsWhenDeleted: policy.whenDeleted === 'Delete',
    deletesClaimsWhenScaled: policy.whenScaled === 'Delete',
    claimsOf: (replica) =>
      volumeClaimTemplates.map((template) => {
        const name = `${template.metadata.name}-${object.metadata.name}-${ordinals.start + replica}`;
        const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name } };
        return mergeValues(template, claim) as KubeObject;
      }),
  };
});
