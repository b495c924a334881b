import type { Cluster } from '../../../core/cluster';
import { mapsAt, textsAt, valueAt, type Path } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { Resource } from '../../../core/resource';
import { nearest } from '../../../core/suggest';
import { isBefore } from '../../../core/versions';
import { legacyFinding } from '../legacy';

const SWITCHES = [
  'ApplyOutOfSyncOnly',
  'ClientSideApplyMigration',
  'CreateNamespace',
  'FailOnSharedResource',
  'PruneLast',
  'Replace',
  'RespectIgnoreDifferences',
  'ServerSideApply',
  'SkipDryRunOnMissingResource',
  'Validate',
];

const SYNC_OPTIONS = [
  ...SWITCHES.flatMap((name) => [`${name}=true`, `${name}=false`]),
  ...['background', 'foreground', 'orphan'].map((policy) => `PrunePropagationPolicy=${policy}`),
  ...['Prune', 'Delete'].flatMap((name) => ['true', 'false', 'confirm'].map((value) => `${name}=${value}`)),
];

const optionsOf = ({ object }: Resource): string[] => textsAt(object, 'spec.syncPolicy.syncOptions');

export function syncOptions({ resources }: Cluster): Finding[] {
  return resources
    .filter(({ kind }) => kind === 'Application')
    .flatMap((application) =>
      optionsOf(application)
        .filter((option) => !SYNC_OPTIONS.includes(option))
        .map((option) => {
          const match = nearest(
            option.replace(/=.*/, ''),
            SYNC_OPTIONS.map((known) => known.replace(/=.*/, '')),
          );
          const spelled =
            match &&
            nearest(
              option,
              SYNC_OPTIONS.filter((known) => known.startsWith(`${match}=`)),
            );
          const isDiffOption = option.startsWith('ServerSideDiff');
          if (option.startsWith('Force=')) {
            return legacyFinding('sync-option', application, {
              at: ['sync', 'options'],
              severity: 'warning',
              message: `${option} does nothing among an Application's sync options.`,
              hint: "Argo CD reads it only from an object's own argocd.argoproj.io/sync-options. Remove it.",
            });
          }
          return legacyFinding('sync-option', application, {
            at: ['sync', 'options'],
            // An option that resembles none may be newer than this list.
            severity: spelled && !isDiffOption && application.folder ? 'error' : 'warning',
            message: `Argo CD knows no sync option ${option}, and ignores it.`,
            hint: isDiffOption
              ? 'It belongs in the annotation argocd.argoproj.io/compare-options.'
              : spelled
                ? `Did you mean ${spelled}?`
                : 'Remove it.',
          });
        }),
    );
}

/** Each field of an object that an older Argo CD lacks: what it is, since when it exists, and its cause. */
function newerFields(resource: Resource): [what: string, since: string, at: Path][] {
  const { object } = resource;
  const fields: [string, string, Path][] = optionsOf(resource)
    .filter((option) => /^(Prune|Delete)=/.test(option))
    .map((option) => [`${option} on an Application`, '3.4', ['sync', 'options']]);
  if (valueAt(object, 'spec.syncPolicy.retry.refresh'))
    fields.push(['retry.refresh', '3.2', ['sync', 'retry', 'refresh']]);
  if (mapsAt(object, 'spec.clusterResourceWhitelist').some(({ name }) => name)) {
    fields.push(['A name in clusterResources', '3.3', ['clusterResources']]);
  }
  return fields;
}

export function argocdVersions({ resources, facts }: Cluster): Finding[] {
  const { version } = facts.argocd;
  return resources.flatMap((resource) =>
    newerFields(resource)
      .filter(([, since]) => isBefore(version, since))
      .map(([what, since, at]) =>
        legacyFinding('argocd-version', resource, {
          at,
          message: `${what} needs Argo CD ${since}, and the cluster has ${version}.`,
          hint: 'Remove it, or upgrade Argo CD and raise argocd.version.',
        }),
      ),
  );
}
