import { textAt, unique } from '../data';
import { knownScope } from './builtin-apis';
import { groupKindOf, type KubeObject } from './object';
import { asStatefulSet } from './stateful-set';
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

/** The fields in which a custom resource sets the name of the Secret that its controller creates. */
const SECRET_NAMES = ['spec.target.name', 'spec.destination.name', 'spec.secretName', 'metadata.name'];

/** What an object provides: itself, a StatefulSet's first claims, or the Secret that a controller creates from it. */
export function needsMetBy(object: KubeObject): Need[] {
  if (knownScope(groupKindOf(object)) !== undefined) {
    const claims = asStatefulSet(object)?.claimsOf(0) ?? [];
    return [object, ...claims].map(({ kind, metadata }) => ({ kind, name: metadata.name }));
  }
  if (!/Secret$|^Certificate$/.test(object.kind)) return [];
  return needOf('Secret', { name: SECRET_NAMES.map((at) => textAt(object, at)).find(Boolean) });
}
