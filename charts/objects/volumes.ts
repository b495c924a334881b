import { isMap, unique, unlessEmpty, withoutUnset, type Path } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import type { ClusterPlan } from '../plan';
import type { ComponentPlan } from '../plan/components';
import { planVolumes, type VolumePlan } from '../plan/volumes';
import { backupLabelsOf } from './backups';
import { keptAnnotations } from './metadata';

const SOURCES_WITH_READ_ONLY = ['nfs', 'csi', 'iscsi'];

/** The two name each other, and both state their class, so that neither a default class nor a provisioner steps in. */
function volumeAndClaim({ props, accessModes, source }: VolumePlan, plan: ClusterPlan): KubeObject[] {
  const { name, namespace, claim = name, size, readOnly, storageClassName = '' } = props;
  const labels = { ...backupLabelsOf(plan, storageClassName), ...props.labels };
  const metadata = { labels: unlessEmpty(labels), annotations: keptAnnotations(props.annotations) };
  const shared = { accessModes, storageClassName, volumeMode: source.volumeMode };
  const volume = {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name, ...metadata },
    spec: {
      ...shared,
      // The kubelet takes `readOnly` from the pod and not from the volume, so it is the mount option that enforces it.
      mountOptions: unlessEmpty(unique([...(props.mountOptions ?? []), ...(readOnly ? ['ro'] : [])])),
      ...Object.fromEntries(
        Object.entries(source).map(([key, value]) => [
          key,
          readOnly && isMap(value) && SOURCES_WITH_READ_ONLY.includes(key) ? { ...value, readOnly } : value,
        ]),
      ),
      capacity: { storage: size },
      claimRef: { namespace, name: claim },
      persistentVolumeReclaimPolicy: 'Retain',
    },
  };
  const volumeClaim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: claim, namespace, ...metadata },
    spec: { ...shared, resources: { requests: { storage: size } }, volumeName: name },
  };
  return [volume, volumeClaim].map((object) => withoutUnset(object) as KubeObject);
}

/** The volumes and claims of a component, each with the path from the component to its entry. */
export function volumeObjects(
  component: ComponentPlan,
  plan: ClusterPlan,
): { object: KubeObject; at: Path }[] {
  return planVolumes(component).flatMap((volume) =>
    volumeAndClaim(volume, plan).map((object) => ({ object, at: ['volumes', volume.props.name] })),
  );
}
