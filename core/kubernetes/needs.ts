import { textAt, unique } from '../data';
import { knownScope } from './builtin-apis';
import { groupKindOf, type KubeObject } from './object';
import type { PodTemplate } from './workload';
import { asStatefulSet } from './stateful-set';

/** An object without which a pod is refused, or does not start. */
export interface Need {
  readonly kind: string;
  readonly name: string;
}

type ObjectReference = { readonly name?: string; readonly optional?: boolean } | undefined;

export function needsOf({ pod, containers }: PodTemplate): Need[] {
  const named = (kind: string, ...references: ObjectReference[]): Need[] =>
    references.flatMap((reference) =>
      reference?.name && !reference.optional ? { kind, name: reference.name } : [],
    );
  const account = pod.serviceAccountName || pod.serviceAccount;
  const variables = containers.flatMap(({ env }) => env.map(({ valueFrom }) => valueFrom));
  const sources = containers.flatMap(({ envFrom }) => envFrom);
  const projections = pod.volumes.flatMap(({ projected }) => projected.sources);
  return unique([
    // Kubernetes creates the account named default in every namespace.
    ...named('ServiceAccount', { name: account, optional: account === 'default' }),
    ...named('PriorityClass', { name: pod.priorityClassName }),
    ...named(
      'PersistentVolumeClaim',
      ...pod.volumes.map((volume) => ({ name: volume.persistentVolumeClaim?.claimName })),
    ),
    ...named(
      'Secret',
      ...variables.map(({ secretKeyRef }) => secretKeyRef),
      ...sources.map(({ secretRef }) => secretRef),
      ...pod.volumes.map(({ secret }) => ({ name: secret?.secretName, optional: secret?.optional })),
      ...projections.map(({ secret }) => secret),
    ),
    ...named(
      'ConfigMap',
      ...variables.map(({ configMapKeyRef }) => configMapKeyRef),
      ...sources.map(({ configMapRef }) => configMapRef),
      ...[...pod.volumes, ...projections].map(({ configMap }) => configMap),
    ),
  ]);
}

/** What an object provides: itself, a StatefulSet's first claims, or the Secret that a controller makes from it. */
export function needsMetBy(object: KubeObject): Need[] {
  const { kind, metadata } = object;
  if (knownScope(groupKindOf(object)) !== undefined)
    return [object, ...(asStatefulSet(object)?.claimsOf(0) ?? [])].map((provided) => ({
      kind: provided.kind,
      name: provided.metadata.name,
    }));
  if (!/Secret$|^Certificate$/.test(kind)) return [];
  const names = ['spec.target.name', 'spec.destination.name', 'spec.secretName'].map((at) =>
    textAt(object, at),
  );
  return [{ kind: 'Secret', name: names.find(Boolean) ?? metadata.name }];
}
