import { unlessEmpty } from '../../core/data';
import { isBefore } from '../../core/versions';
import type { ApplicationSpecSyncPolicy } from '../../imports/application-argoproj.io';
import { fill } from '../props/fields';
import { automatedProps, backoffProps, retryProps, syncProps, type SyncProps } from '../props/sync';
import { combineOptions } from './metadata';

/** Argo CD drops `false` and `0` when it stores an Application, and its parent would see that as drift. */
const unlessOff = <T>(value: T): T | undefined => value || undefined;

export const canRefreshRetries = (argocdVersion: string): boolean => !isBefore(argocdVersion, '3.2');

export function syncPolicy(
  given: SyncProps | undefined,
  derivedOptions: readonly string[],
  argocdVersion: string,
): ApplicationSpecSyncPolicy | undefined {
  const sync = fill(syncProps, given);
  const { prune, selfHeal, allowEmpty } = fill(automatedProps, sync.automated);
  const { limit, backoff, refresh = canRefreshRetries(argocdVersion) } = fill(retryProps, sync.retry);
  const options = combineOptions(derivedOptions, sync.options).filter(
    (option) => option !== 'CreateNamespace=false',
  );
  // Automated sync is turned off by leaving it out: `enabled: false` would mean "on" before Argo CD 3.1.
  return unlessEmpty({
    ...(sync.automated && {
      automated: {
        prune: unlessOff(prune),
        selfHeal: unlessOff(selfHeal),
        allowEmpty: unlessOff(allowEmpty),
      },
    }),
    ...(sync.retry && {
      retry: { limit: unlessOff(limit), backoff: fill(backoffProps, backoff), refresh: unlessOff(refresh) },
    }),
    ...(options.length > 0 && { syncOptions: options }),
    ...(sync.managedNamespaceMetadata && { managedNamespaceMetadata: sync.managedNamespaceMetadata }),
  });
}
