import { SYNC_OPTIONS } from '../../core/argocd/names';
import { unlessEmpty } from '../../core/data';
import { isBefore } from '../../core/versions';
import type { ApplicationSpecSyncPolicy as Policy } from '../../imports/application-argoproj.io';
import { fill } from '../../core/fields';
import { automatedProps, backoffProps, retryProps, syncProps, type SyncProps } from '../props/sync';
import { combineOptions, type Labelled } from './metadata';

/** Argo CD drops `false` and `0` when it stores an Application, and its parent would see that as drift. */
const unlessOff = <T>(value: T): T | undefined => value || undefined;

export const canRefreshRetries = (argocdVersion: string): boolean => !isBefore(argocdVersion, '3.2');

/*
 * No block may be empty: the root's server-side apply turns a block that loses its last field into null, which the API
 * server refuses. So an empty block gets a field that changes nothing and that Argo CD does not drop.
 */

function automated(props: SyncProps['automated'], argocdVersion: string): Policy['automated'] {
  const { prune, selfHeal, allowEmpty } = fill(automatedProps, props);
  if (prune || selfHeal || allowEmpty)
    return { prune: unlessOff(prune), selfHeal: unlessOff(selfHeal), allowEmpty: unlessOff(allowEmpty) };
  // Without `prune`, `allowEmpty` does nothing.
  return isBefore(argocdVersion, '3.1') ? { allowEmpty: true } : { enabled: true };
}

/** Argo CD puts this on every namespace whose metadata it manages. */
export const IMPLIED_ANNOTATIONS = { [SYNC_OPTIONS]: 'ServerSideApply=true' };

function namespaceMetadata(metadata: Labelled): Policy['managedNamespaceMetadata'] {
  const [labels, annotations] = [metadata.labels, metadata.annotations].map(unlessEmpty);
  return labels || annotations ? { labels, annotations } : { annotations: IMPLIED_ANNOTATIONS };
}

export function syncPolicy(
  props: SyncProps | undefined,
  derivedOptions: readonly string[],
  argocdVersion: string,
): Policy | undefined {
  const sync = fill(syncProps, props);
  const { limit, backoff, refresh = canRefreshRetries(argocdVersion) } = fill(retryProps, sync.retry);
  const options = combineOptions(derivedOptions, sync.options).filter(
    (option) => option !== 'CreateNamespace=false',
  );
  // Automated sync is turned off by leaving it out: `enabled: false` would mean "on" before Argo CD 3.1.
  return unlessEmpty({
    ...(sync.automated && { automated: automated(sync.automated, argocdVersion) }),
    ...(sync.retry && {
      retry: { limit: unlessOff(limit), backoff: fill(backoffProps, backoff), refresh: unlessOff(refresh) },
    }),
    ...(options.length > 0 && { syncOptions: options }),
    ...(sync.managedNamespaceMetadata && {
      managedNamespaceMetadata: namespaceMetadata(sync.managedNamespaceMetadata),
    }),
  });
}
