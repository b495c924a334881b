import { DURATION } from '../../core/duration';
import {
  defaulted,
  flag,
  group,
  integer,
  list,
  optional,
  orFlag,
  stringMap,
  text,
  texts,
  type Props,
} from '../../core/fields';

export const automatedProps = {
  prune: defaulted(flag('Delete what the component no longer has.'), true),
  selfHeal: defaulted(flag('Undo changes made in the cluster.'), true),
  allowEmpty: defaulted(flag('Prune even when nothing would be left.'), false),
};

export const backoffProps = {
  duration: defaulted(text('The first wait.', DURATION), '20s'),
  factor: defaulted(integer('What each wait is multiplied by.', 1), 2),
  maxDuration: defaulted(text('The longest wait.', DURATION), '2m'),
};

export const retryProps = {
  limit: defaulted(integer('How often a failed sync is tried again. A negative number means no limit.'), 5),
  backoff: optional(group('The waits between tries.', backoffProps)),
  refresh: optional(flag('Retry with the newest revision. On by default from Argo CD 3.2, which it needs.')),
};

export const syncProps = {
  automated: defaulted(
    orFlag(group('Automated sync; `false` leaves syncing to people.', automatedProps)),
    true,
  ),
  retry: defaulted(
    orFlag(group("Retries; `false` leaves them to Argo CD's own defaults.", retryProps)),
    true,
  ),
  options: optional(
    texts('Sync options, added to those that Stowage sets. `CreateNamespace=false` drops that one.'),
  ),
  cascade: defaulted(
    flag('Delete its objects together with its Application, rather than orphan them.'),
    false,
  ),
  timeout: defaulted(text('How long `stowage apply` waits for the component.', DURATION), '5m'),
  managedNamespaceMetadata: optional(
    group('What Argo CD sets on a namespace that Stowage does not own.', {
      labels: optional(stringMap('Labels of the namespace.')),
      annotations: optional(stringMap('Annotations of the namespace.')),
    }),
  ),
};

export type SyncProps = Props<typeof syncProps>;

export const ignoreDifferences = list(
  'Fields that Argo CD leaves out when it compares.',
  group('', {
    group: optional(text('API group.', { minLength: 0 })),
    kind: text('Kind.'),
    name: optional(text('Name.')),
    namespace: optional(text('Namespace.')),
    jsonPointers: optional(texts('Fields, as JSON pointers.')),
    jqPathExpressions: optional(texts('Fields, as jq paths.')),
    managedFieldsManagers: optional(texts('Managers whose fields are left out.')),
  }),
);
