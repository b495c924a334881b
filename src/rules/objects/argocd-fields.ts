import { mapsAt, textsAt, valueAt } from '../../../core/data';
import type { Path } from '../../../core/data';
import { nearest } from '../../../core/suggest';
import { isBefore } from '../../../core/versions';
import { ofKind } from '../../../core/cluster';
import type { Cluster, Resource } from '../../../core/cluster';
import { finding } from '../../../core/finding';
import type { Finding } from '../../../core/finding';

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
  return ofKind(resources, 'Application').flatMap((application) =>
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
          return finding('sync-option', application, {
            at: ['sync', 'options'],
            severity: 'warning',
            message: `${option} does nothing among an Application's sync options.`,
            hint: "Argo CD reads it only from an object's own argocd.argoproj.io/sync-options. Remove it.",
          });
        }
        return finding('sync-option', application, {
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
        finding('argocd-version', resource, {
          at,
          message: `${what} needs Argo CD ${since}, and the cluster has ${version}.`,
          hint: 'Remove it, or upgrade Argo CD and raise argocd.version.',
        }),
      ),
  );
}
