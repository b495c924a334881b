import { trackerNameOf } from '../../../core/argocd/tracking';
import { groupBy } from '../../../core/data';
import { fileSubject, type Finding } from '../../../core/finding';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import type { Extraction } from './extraction';
import { isGenerated, type Input } from './input';
import { sentenceAbout, report } from './findings';
import { counterpart, type Adoption } from './prove';

/* Whatever syncs the adopted objects today has to let go of them, and must not delete them. */

const STEPS =
  'its automated sync off, run `stowage apply`, and only then remove the adopted manifests. ' +
  'Delete an emptied Application only with `argocd app delete --cascade=false`.';

const targetsOf = (resources: readonly Resource[]): string => listed(resources.map(({ target }) => target));

function whatPruningDeletes(resources: readonly Resource[]): string {
  const cascading = targetsOf(resources.filter(isApplication).filter(({ cascades }) => cascades));
  const namespaces = targetsOf(resources.filter(({ kind }) => kind === 'Namespace'));
  return (
    (cascading && ` Pruning ${cascading} deletes all that it installed, through its finalizer.`) +
    (namespaces && ` Pruning ${namespaces} deletes the claims in it.`)
  );
}

function fromApplication(name: string, resources: [Resource, ...Resource[]], input: Input): Finding {
  const owner = input.applications.find((application) => application.name === name);
  const sentences = [
    `${name} syncs ${targetsOf(resources)} today.`,
    owner?.automated?.selfHeal && 'Self-heal would take them back after each sync by Stowage.',
    owner?.automated?.prune
      ? 'Automated sync prunes them as soon as their files go, unless Stowage has synced them first.'
      : 'A sync with pruning removes them once their files are gone, unless Stowage has synced them first.',
    owner?.cascades && `Deleting ${name} deletes them too, through its finalizer.`,
  ];
  const message = sentences.filter(Boolean).join(' ') + whatPruningDeletes(resources);
  const subject = owner ?? { ...resources[0], target: `Application/${name}` };
  return report('old-owner', subject, { message, hint: `Turn ${STEPS}` });
}

function fromUnknownOwner(resources: readonly Resource[], file: string): Finding {
  const deleted = whatPruningDeletes(resources);
  return report('old-owner', fileSubject(file), {
    severity: deleted ? 'warning' : 'info',
    message: `The input does not show what syncs ${targetsOf(resources)} today. An Application that does prunes them when their files go.${deleted}`,
    hint: `If there is one: turn ${STEPS}`,
  });
}

function fromSet({ name, object }: Resource, set: Resource): Finding {
  const namespace = object.metadata.namespace ?? 'argocd';
  return report('old-owner', set, {
    message: `${set.target} makes Application/${name} today. It would undo each change by Stowage, and it deletes an Application that it no longer generates, with its claims, even with prune: false.`,
    hint: [
      '1. Merge syncPolicy.applicationsSync: create-update into the set, so that it deletes no Application.',
      `2. Merge a change by which it no longer generates ${name}, such as an exclude.`,
      `3. Run: kubectl -n ${namespace} patch application ${name} --type json -p '[{"op":"remove","path":"/metadata/ownerReferences"}]'`,
      '4. Run `stowage apply`. Only then remove the old files, and take applicationsSync out again.',
    ].join('\n'),
  });
}

/** The old Application stays, because it deploys more than the driver. */
function fromRemainingApplication({ application, release, from }: Extraction): Finding {
  const old = release.application;
  return report('old-owner', old, {
    message: `${old.target} installs the driver through its ${from}, and deploys other objects too. The driver's objects keep their names, and move to ${application.target}. ${old.name} prunes them if the chart leaves it before they have moved.`,
    hint: [
      `1. Turn the automated sync of ${old.name} off${old.generatedBy ? ` (in ${old.generatedBy.target})` : ''}.`,
      `2. Run \`stowage apply\`. The tracking marks move to ${application.name}.`,
      `3. Take the chart out of ${from === 'kustomization' ? 'helmCharts' : `the dependencies of ${release.chartName}`}, with its values.`,
      `4. See that ${old.name} has nothing to prune, and turn its automated sync on again.`,
    ].join('\n'),
  });
}

function extractionNotice({ application, from }: Extraction): Finding {
  const isKustomized = from === 'kustomization';
  return report('adoption-difference', application, {
    severity: isKustomized ? 'warning' : undefined,
    message: `${application.target} installs the driver's chart itself, and no longer through its ${from}.${isKustomized ? ' Patches, labels and images of the kustomization no longer reach its objects.' : ''}`,
    hint: 'To see what differs, compare what `stowage render --output` writes for the old root and for dist/.',
  });
}

export function handoverSteps({ adopted }: Adoption, input: Input, file: string): Finding[] {
  const steps: Finding[] = [];
  const synced: Resource[] = [];
  for (const resource of adopted) {
    const extraction = input.extractions.find(({ application }) => application === resource);
    if (extraction) steps.push(extractionNotice(extraction));
    if (extraction?.leavesRest) steps.push(fromRemainingApplication(extraction));
    else if (resource.generatedBy) steps.push(fromSet(resource, resource.generatedBy));
    else if (!isGenerated(resource)) synced.push(resource);
  }
  const staysOut = ({ object }: Resource): boolean => adopted.every((resource) => resource.object !== object);
  const ownerName = (resource: Resource): string | undefined =>
    trackerNameOf(resource.object) ?? input.applicationsSyncing(resource).find(staysOut)?.name;
  const byOwner = Array.from(groupBy(synced, ownerName), ([name, resources]) =>
    name ? fromApplication(name, resources, input) : fromUnknownOwner(resources, file),
  );
  return [...byOwner, ...steps];
}

/** The user's own Applications and projects with a name such as `storage-classes`, which the first sync would overwrite. */
export function nameClashFindings({ adopted, generated }: Adoption, input: Input): Finding[] {
  return input.resources.flatMap((resource) => {
    const isTaken = (isApplication(resource) || isProject(resource)) && counterpart(resource, generated);
    const isAdopted = adopted.some(({ target }) => target === resource.target);
    if (!isTaken || isAdopted || input.belongsToStowage(resource)) return [];
    const effect = isProject(resource)
      ? 'lock its Applications out'
      : 'prune all that it holds and dist/ lacks';
    const hint = isProject(resource)
      ? 'Move its Applications to a project of another name before the first sync.'
      : 'Before the first sync, delete it with `argocd app delete --cascade=false` and sync the rest under another name.';
    const predicate = `has the name of one of Stowage's. The first sync would overwrite it, and ${effect}.`;
    return report('name-taken', resource, { message: sentenceAbout(resource, predicate), hint });
  });
}
