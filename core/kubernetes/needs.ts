import { unique } from '../data';
import type { PodTemplate } from './workload';

/** An object without which a pod is refused, or does not start. */
export interface Need {
  readonly kind: string;
  readonly name: string;
}

type ObjectReference = { readonly name?: string; readonly optional?: boolean } | undefined;

function needOf(kind: string, reference: ObjectReference): Need[] {
  return reference?.name && !reference.optional ? [{ kind, name: reference.name }] : [];
}

export function needsOf({ pod, containers }: PodTemplate): Need[] {
  const account = pod.serviceAccountName || pod.serviceAccount;
  const variables = containers.flatMap(({ env }) => env.map(({ valueFrom }) => valueFrom));
  const sources = containers.flatMap(({ envFrom }) => envFrom);
  const projections = pod.volumes.flatMap(({ projected }) => projected.sources);
  const claims = pod.volumes.map((volume) => volume.persistentVolumeClaim?.claimName);
  return unique([
    // Kubernetes creates the account named default in every namespace.
    ...needOf('ServiceAccount', { name: account, optional: account === 'default' }),
    ...needOf('PriorityClass', { name: pod.priorityClassName }),
    ...claims.flatMap((name) => needOf('PersistentVolumeClaim', { name })),
    ...variables.flatMap(({ secretKeyRef }) => needOf('Secret', secretKeyRef)),
    ...sources.flatMap(({ secretRef }) => needOf('Secret', secretRef)),
    ...pod.volumes.flatMap(({ secret }) => needOf('Secret', { ...secret, name: secret?.secretName })),
    ...projections.flatMap(({ secret }) => needOf('Secret', secret)),
    ...variables.flatMap(({ configMapKeyRef }) => needOf('ConfigMap', configMapKeyRef)),
    ...sources.flatMap(({ configMapRef }) => needOf('ConfigMap', configMapRef)),
    ...[...pod.volumes, ...projections].flatMap(({ configMap }) => needOf('ConfigMap', configMap)),
  ]);
}
