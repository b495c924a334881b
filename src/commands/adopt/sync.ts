import { canRefreshRetries } from '../../../charts/objects/sync-policy';
import { automatedProps, backoffProps, retryProps, syncProps } from '../../../charts/props/sync';
import { FINALIZER } from '../../../core/argocd/names';
import { isMap, mapAt, textsAt, unique, unlessEmpty, type Data } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { defined, withoutDefaults } from './props';

export const CREATE_NAMESPACE = 'CreateNamespace=true';
const KEEP_NAMESPACE = 'CreateNamespace=false';

/** A sync policy as Argo CD acts on it, with its own defaults, which are not Stowage's. */
export interface EffectivePolicy extends Data {
  readonly automated: false | Data;
  readonly retry: false | { readonly limit: unknown; readonly backoff: Data; readonly refresh: boolean };
  readonly options: readonly string[];
  readonly managedNamespaceMetadata?: Data;
}

const asNumber = (value: unknown): unknown =>
  typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value;
const asText = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);

export function effectivePolicy(application: KubeObject): EffectivePolicy {
  const policy = mapAt(application, 'spec.syncPolicy');
  const { automated, retry, managedNamespaceMetadata: metadata } = policy;
  const backoff = mapAt(retry, 'backoff');
  return {
    automated:
      isMap(automated) &&
      automated.enabled !== false &&
      Object.fromEntries(Object.keys(automatedProps).map((key) => [key, automated[key] ?? false])),
    retry: isMap(retry) && {
      limit: asNumber(retry.limit ?? 0),
      backoff: {
        duration: asText(backoff.duration || '5s'),
        factor: asNumber(backoff.factor ?? 2),
        maxDuration: asText(backoff.maxDuration || '3m'),
      },
      refresh: retry.refresh === true,
    },
    options: unique(textsAt(policy, 'syncOptions')).filter((option) => option !== KEEP_NAMESPACE),
    managedNamespaceMetadata: isMap(metadata)
      ? defined({ labels: metadata.labels ?? undefined, annotations: metadata.annotations ?? undefined })
      : undefined,
  };
}

export function isCascading(application: KubeObject): boolean {
  return textsAt(application, 'metadata.finalizers').some((name) => name.startsWith(FINALIZER));
}

/** Whether the Application looks after its namespace itself. Stowage then cannot own it as well. */
export function managesNamespace(application: KubeObject): boolean {
  const { options, managedNamespaceMetadata } = effectivePolicy(application);
  return options.includes(CREATE_NAMESPACE) || managedNamespaceMetadata !== undefined;
}

function optionsProp(
  options: readonly string[],
  ownsNamespace: boolean,
  isExact: boolean,
): readonly string[] {
  if (ownsNamespace) return options;
  if (!options.includes(CREATE_NAMESPACE)) return [KEEP_NAMESPACE, ...options];
  // Stowage sets it by itself, and first.
  return isExact && options[0] !== CREATE_NAMESPACE
    ? options
    : options.filter((one) => one !== CREATE_NAMESPACE);
}

/** The `sync` of a component, with only what differs from Stowage's defaults. */
export function syncConfig(
  application: KubeObject,
  ownsNamespace: boolean,
  isExact: boolean,
  argocdVersion: string,
): Data | undefined {
  const { automated, retry, options, managedNamespaceMetadata } = effectivePolicy(application);
  const backoff = unlessEmpty(withoutDefaults(backoffProps, mapAt(retry, 'backoff')));
  return unlessEmpty(
    withoutDefaults(syncProps, {
      automated: automated && unlessEmpty(withoutDefaults(automatedProps, automated)),
      retry:
        retry &&
        unlessEmpty(
          withoutDefaults(retryProps, {
            ...retry,
            backoff,
            refresh: retry.refresh === canRefreshRetries(argocdVersion) ? undefined : retry.refresh,
          }),
        ),
      options: unlessEmpty(optionsProp(options, ownsNamespace, isExact)),
      cascade: isCascading(application),
      managedNamespaceMetadata,
    }),
  );
}
