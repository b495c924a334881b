import { textAt } from '../../../core/data';
import { asVolume } from '../../../core/kubernetes/volume';
import { KubeApi, VOLUME } from './api';
import { findContext } from './kubeconfig';

export interface LiveVolume {
  readonly name: string;
  readonly className: string;
  readonly provisioner: string;
  readonly capacity: string;
  readonly reclaimPolicy: string;
  readonly claim: { readonly namespace: string; readonly name: string };
}

/** Only lists PersistentVolumes. Throws a Failure. */
export async function readVolumes(context: string, kubeconfig?: string): Promise<LiveVolume[]> {
  const api = await KubeApi.open(findContext(kubeconfig, context));
  return api.list(VOLUME, (object) => {
    const { className, csiDriver, provisionedBy = '', reclaimPolicy, claimRef: claim } = asVolume(object);
    const capacity = textAt(object, 'spec.capacity.storage') ?? '0';
    const provisioner = csiDriver || provisionedBy;
    return { name: object.metadata.name, className, provisioner, capacity, reclaimPolicy, claim };
  });
}
