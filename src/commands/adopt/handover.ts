import { isArgocd } from '../../../core/argocd/application';
import { trackerNameOf } from '../../../core/argocd/tracking';
import { groupBy, mapAt } from '../../../core/data';
import { fileSubject, type Finding, type Subject } from '../../../core/finding';
import { listed } from '../../../core/text';
import type { Checkout } from '../../load/manifests/checkout';
import type { WrittenResource } from '../../load/manifests/documents';
import { legacyFinding } from '../../rules/legacy';
import type { Adoption } from './converge';
import { isGenerated, ownApplications } from './own-objects';
import { effectivePolicy, isCascading } from './sync';
import { syncsBy, type Syncs } from './syncers';

/* What the first sync by Stowage's root does to whatever syncs the objects today. */

const STEPS =
  'Turn its automated sync off, run `stowage apply`, and only then remove the adopted manifests. ' +
  'Delete an emptied Application only with `argocd app delete --cascade=false`.';

function stakes(objects: readonly WrittenResource[]): string {
  const named = (test: Syncs): string => listed(objects.filter(test).map(({ target }) => target));
  const cascading = named(({ object }) => object.kind === 'Application' && isCascading(object));
  const namespaces = named(({ object }) => object.kind === 'Namespace');
  return (
    (cascading && ` Pruning ${cascading} deletes all that it installed, through its finalizer.`) +
    (namespaces && ` Pruning ${namespaces} deletes the claims in it.`)
  );
}

function knownOwner(
  name: string,
  objects: readonly WrittenResource[],
  subject: Subject,
  owner?: WrittenResource,
): Finding {
  const automated = mapAt(owner && effectivePolicy(owner.object), 'automated');
  const effects = [
    automated.selfHeal === true ? 'It would take them back after each sync by Stowage.' : [],
    automated.prune === true
      ? 'It prunes them as soon as their files go, unless Stowage has synced them first.'
      : 'A sync with pruning removes them once their files are gone, unless Stowage has synced them first.',
    owner && isCascading(owner.object) ? 'Its finalizer deletes them along with it.' : [],
  ].flat();
  const message = `${name} syncs ${listed(objects.map(({ target }) => target))} today. ${effects.join(' ')}${stakes(objects)}`;
  return legacyFinding('old-owner', owner ?? { ...subject, target: `Application/${name}` }, {
    message,
    hint: STEPS,
  });
}

export function oldOwners(
  { draft }: Adoption,
  everything: readonly WrittenResource[],
  file: string,
  checkout: Checkout,
  cwd: string,
): Finding[] {
  const applications = everything.filter((one) => isArgocd(one.object, 'Application'));
  const syncers = applications
    .filter((one) => !draft.adopted.includes(one))
    .map((one) => [one.object.metadata.name, syncsBy(one, checkout, cwd)] as const);
  const ownerOf = (one: WrittenResource): string =>
    trackerNameOf(one.object) ?? syncers.find(([, syncs]) => syncs(one))?.[0] ?? '';
  const groups = groupBy(
    draft.adopted.filter((one) => !isGenerated(one)),
    ownerOf,
  );
  return [...groups].flatMap(([name, objects]) => {
    const owner = applications.find(({ object }) => object.metadata.name === name);
    if (name !== '') return knownOwner(name, objects, objects[0], owner);
    const atStake = stakes(objects);
    return legacyFinding('old-owner', fileSubject(file), {
      severity: atStake ? 'warning' : 'info',
      message:
        `The input does not show what syncs ${listed(objects.map(({ target }) => target))} today. ` +
        `An Application that does prunes them when their files go.${atStake}`,
      hint: `If there is one: ${STEPS.replace('Turn', 'turn')}`,
    });
  });
}

/** Somebody's own `storage-classes`, which the first sync would point at `dist/`. */
export function takenNames(
  { draft, generated }: Adoption,
  everything: readonly WrittenResource[],
): Finding[] {
  const own = ownApplications(everything).map(({ resource }) => resource.object.metadata.name);
  const isTaken = ({ object, target }: WrittenResource): boolean =>
    object.apiVersion.startsWith('argoproj.io/') &&
    generated.has(target) &&
    !own.includes(object.metadata.name) &&
    !draft.adopted.some((one) => one.target === target);
  return everything.filter(isTaken).map((resource) => {
    const isProject = resource.object.kind === 'AppProject';
    const effect = isProject ? 'lock its Applications out' : 'prune all that it holds and dist/ lacks';
    return legacyFinding('name-taken', resource, {
      message: `Stowage has one of this name too. The first sync would overwrite this one, and ${effect}.`,
      hint: isProject
        ? 'Move its Applications to a project of another name before the first sync.'
        : 'Before the first sync, delete it with `argocd app delete --cascade=false` and sync the rest under another name.',
    });
  });
}
