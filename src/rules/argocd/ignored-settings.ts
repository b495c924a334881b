import { optionName } from '../../../core/argocd/names';
import type { Path } from '../../../core/data';
import type { Detail } from '../../../core/finding';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { nearest } from '../../../core/suggest';
import { isBefore } from '../../../core/versions';

const SWITCHES =
  'ApplyOutOfSyncOnly ClientSideApplyMigration CreateNamespace FailOnSharedResource PruneLast Replace ' +
  'RespectIgnoreDifferences ServerSideApply SkipDryRunOnMissingResource Validate';

const OPTIONS = new Map([
  ...SWITCHES.split(' ').map((name): [string, string[]] => [name, ['true', 'false']]),
  ['PrunePropagationPolicy', ['background', 'foreground', 'orphan']],
  ['Prune', ['true', 'false', 'confirm']],
  ['Delete', ['true', 'false', 'confirm']],
]);

const spellingsOf = (name = ''): string[] => (OPTIONS.get(name) ?? []).map((value) => `${name}=${value}`);

/** Finds the real option that an unknown option resembles. If there is none, the option may be newer than this list. */
const meantBy = (option: string): string | undefined =>
  /^(Force=|ServerSideDiff)/.test(option)
    ? undefined
    : nearest(option, spellingsOf(nearest(optionName(option), OPTIONS.keys())));

function describe(option: string): Detail {
  if (option.startsWith('Force='))
    return {
      message: `${option} does nothing among an Application's sync options.`,
      hint: "Argo CD reads it only from an object's own argocd.argoproj.io/sync-options. Remove it.",
    };
  const message = `Argo CD knows no sync option ${option}, and ignores it.`;
  if (option.startsWith('ServerSideDiff'))
    return { message, hint: 'Move it to the annotation argocd.argoproj.io/compare-options.' };
  const meant = meantBy(option);
  return { message, hint: meant ? `Did you mean ${meant}?` : 'Remove it.' };
}

function unknownOptions(resource: Resource): string[] {
  const options = isApplication(resource) ? resource.syncOptions : [];
  return options.filter((option) => !spellingsOf(optionName(option)).includes(option));
}

const observe = (subject: Resource, options: readonly string[]): Observation[] =>
  options.map((option) => ({ ...describe(option), subject, at: ['sync', 'options'], severity: 'warning' }));

export const misspeltOptions = (resource: Resource): Observation[] =>
  observe(resource, unknownOptions(resource).filter(meantBy));

const UPGRADE = 'Remove it, or upgrade Argo CD and raise `argocd.version`.';

type NewerField = [what: string, since: string, at: Path];

function newerFields(resource: Resource): NewerField[] {
  if (isProject(resource) && resource.clusterResourceWhitelist.some(({ name }) => name))
    return [['A name in clusterResources', '3.3', ['clusterResources']]];
  if (!isApplication(resource)) return [];
  const fields = resource.syncOptions
    .filter((option) => /^(Prune|Delete)=(false|confirm)$/.test(option))
    .map((option): NewerField => [`${option} on an Application`, '3.4', ['sync', 'options']]);
  if (resource.retry?.refresh) fields.push(['retry.refresh', '3.2', ['sync', 'retry', 'refresh']]);
  return fields;
}

export const syncOption = defineRule('sync-option', 'synth', {
  why: 'Argo CD accepts any string as a sync option and ignores what it does not know. That is a warning. In a cluster file, a misspelt option is an error, and so is one that conflicts with what Stowage generates.',
  fix: 'Use the suggested option, or remove it.',
  cluster: ({ written }) => written.flatMap((resource) => observe(resource, unknownOptions(resource))),
});

export const argocdVersion = defineRule('argocd-version', 'synth', {
  why: "The cluster's Argo CD does not know this field or option, and would silently drop it.",
  fix: UPGRADE,
  cluster: ({ written, facts: { argocd } }) =>
    written.flatMap((subject) =>
      newerFields(subject).flatMap(([what, since, at]) => {
        const message = `${what} needs Argo CD ${since}, and the cluster has ${argocd.version}.`;
        return isBefore(argocd.version, since) ? { subject, at, message, hint: UPGRADE } : [];
      }),
    ),
});
