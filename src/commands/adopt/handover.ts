import { trackerNameOf } from '../../../core/argocd/tracking';
import { groupBy } from '../../../core/data';
import { fileSubject, finding, type Finding } from '../../../core/finding';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import { isGenerated, type Input } from './input';
import { findingAbout } from './left-behind';
import { counterpart, type Adoption } from './proof';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { Origin } from './discovery';

/* What the first sync by Stowage's root does to whatever syncs the objects today. */

const STEPS =
  'its automated sync off, run `stowage apply`, and only then remove the adopted manifests. ' +
  'Delete an emptied Application only with `argocd app delete --cascade=false`.';

const named = (resources: readonly Resource[]): string => listed(resources.map(({ target }) => target));

function whatPruningDeletes(resources: readonly Resource[]): string {
  const cascading = named(resources.filter(isApplication).filter(({ cascades }) => cascades));
  const namespaces = named(resources.filter(({ kind }) => kind === 'Namespace'));
  return (
    (cascading && ` Pruning ${cascading} deletes all that it installed, through its finalizer.`) +
    (namespaces && ` Pruning ${namespaces} deletes the claims in it.`)
  );
}

function knownOwner(
  name: string,
  resources: [Resource, ...Resource[]],
  { cluster, discovery }: Input,
): Finding {
  const followed = discovery.branches.map(({ resource }) => resource).filter(isApplication);
  const owner = [...cluster.applications, ...followed].find((application) => application.name === name);
  const sentences = [
    `${name} syncs ${named(resources)} today.`,
    owner?.automated?.selfHeal && 'Self-heal would take them back after each sync by Stowage.',
    owner?.automated?.prune
      ? 'Automated sync prunes them as soon as their files go, unless Stowage has synced them first.'
      : 'A sync with pruning removes them once their files are gone, unless Stowage has synced them first.',
    owner?.cascades && `Deleting ${name} deletes them too, through its finalizer.`,
  ];
  const message = sentences.filter(Boolean).join(' ') + whatPruningDeletes(resources);
  const subject = owner ?? { ...resources[0], target: `Application/${name}` };
  return finding(ADOPT_RULES['old-owner'], subject, { message, hint: `Turn ${STEPS}` });
}

export function oldOwners({ adopted }: Adoption, input: Input, file: string): Finding[] {
  const staysOut = ({ object }: Resource): boolean => adopted.every((resource) => resource.object !== object);
  const originOf = ({ object }: Resource): Origin | undefined => input.discovery.origins.get(object);
  const syncerOf = (resource: Resource): ApplicationNode | undefined =>
    originOf(resource)?.takenOut ? originOf(resource)?.maker.parent : originOf(resource)?.maker;
  const ownerOf = (resource: Resource): string =>
    trackerNameOf(resource.object) ??
    input.applicationsSyncing(resource).find(staysOut)?.name ??
    syncerOf(resource)?.resource.name ??
    '';
  // A set, and an Application that keeps the rest, have steps of their own.
  const handWritten = adopted.filter(
    (resource) =>
      !isGenerated(resource) && !syncerOf(resource)?.isSet && !originOf(resource)?.takenOut?.leavesRest,
  );
  return Array.from(groupBy(handWritten, ownerOf), ([name, resources]) => {
    if (name !== '') return knownOwner(name, resources, input);
    const atStake = whatPruningDeletes(resources);
    return finding(ADOPT_RULES['old-owner'], fileSubject(file), {
      severity: atStake ? 'warning' : 'info',
      message: `The input does not show what syncs ${named(resources)} today. An Application that does prunes them when their files go.${atStake}`,
      hint: `If there is one: turn ${STEPS}`,
    });
  });
}

/** Somebody's own `storage-classes`, which the first sync would point at `dist/`. */
export function takenNames({ adopted, generated }: Adoption, input: Input): Finding[] {
  const isAdopted = ({ target }: Resource): boolean => adopted.some((resource) => resource.target === target);
  return [...input.cluster.applications, ...input.cluster.projects].flatMap((one) => {
    if (!counterpart(one, generated) || input.isStowages(one) || isAdopted(one)) return [];
    const effect = isProject(one) ? 'lock its Applications out' : 'prune all that it holds and dist/ lacks';
    const hint = isProject(one)
      ? 'Move its Applications to a project of another name before the first sync.'
      : 'Before the first sync, delete it with `argocd app delete --cascade=false` and sync the rest under another name.';
    const predicate = `has the name of one of Stowage's. The first sync would overwrite it, and ${effect}.`;
    return findingAbout(ADOPT_RULES['name-taken'], one, predicate, hint);
  });
}
