import { canRefreshRetries } from '../../../charts/objects/sync-policy';
import { automatedProps, backoffProps, retryProps, syncProps } from '../../../charts/props/sync';
import {
  canonical,
  forEachScalar,
  formatPath,
  mapAt,
  unique,
  unlessEmpty,
  valueAt,
  type Data,
} from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import type { ApplicationResource } from '../../../core/resource';
import { defined, omit, stated } from './cluster-file';
import type { ComponentParts } from './component';
import { isGenerated } from './input';

export const CREATE_NAMESPACE = 'CreateNamespace=true';
const KEEP_NAMESPACE = 'CreateNamespace=false';

/** The sync policy as Argo CD acts on it, under the names of a component's `sync`. */
export function syncOf(application: ApplicationResource): Data & { readonly options: readonly string[] } {
  const { automated = false, retry = false, syncOptions, cascades: cascade, object } = application;
  const { labels, annotations } = mapAt(object, 'spec.syncPolicy.managedNamespaceMetadata');
  const metadata = defined({ labels: labels ?? undefined, annotations: annotations ?? undefined });
  const options = unique(syncOptions).filter((option) => option !== KEEP_NAMESPACE);
  return {
    automated,
    retry,
    options,
    cascade,
    managedNamespaceMetadata: application.managedNamespaceMetadata && metadata,
  };
}

/** A field such as `prune: "true"`, which the typed Application would read as another value than was meant. */
export function mistypedSyncField({ object, automated, retry }: ApplicationResource): string | undefined {
  const unquoted = (value: unknown): string => canonical(value).replaceAll('"', '');
  let field: string | undefined;
  forEachScalar({ automated, retry }, (typed, path) => {
    const written = valueAt(object, ['spec', 'syncPolicy', ...path]) ?? '';
    if (written !== '' && typed !== undefined && unquoted(written) !== unquoted(typed))
      field ??= `syncPolicy.${formatPath(path)}`;
  });
  return field;
}

function optionsConfig({ release: { application }, ownsNamespace }: ComponentParts): readonly string[] {
  const { options } = syncOf(application);
  if (ownsNamespace) return options;
  if (!options.includes(CREATE_NAMESPACE)) return [KEEP_NAMESPACE, ...options];
  // Stowage sets it by itself, and first.
  const keepsOrder = isGenerated(application) && options[0] !== CREATE_NAMESPACE;
  return keepsOrder ? options : options.filter((one) => one !== CREATE_NAMESPACE);
}

/** The `sync` of a component, with only what differs from Stowage's defaults. */
export function syncConfig(parts: ComponentParts, facts: ClusterFacts): Data | undefined {
  const { automated, retry } = parts.release.application;
  const { cascade, managedNamespaceMetadata } = syncOf(parts.release.application);
  const refreshes = canRefreshRetries(facts.argocd.version);
  const isDefault = retry?.refresh === refreshes || (parts.predatesRefresh && refreshes);
  const refresh = isDefault ? undefined : retry?.refresh;
  const sync = {
    automated: automated ? stated(omit(automated, 'enabled'), automatedProps) : false,
    retry: retry
      ? stated({ ...retry, backoff: stated(retry.backoff, backoffProps), refresh }, retryProps)
      : false,
    options: optionsConfig(parts),
    cascade,
  };
  return unlessEmpty(defined({ ...stated(sync, syncProps), managedNamespaceMetadata }));
}
