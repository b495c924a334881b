/* Which claims go along when an Application moves to another namespace. */
import { trackerNameOf } from '../../../core/argocd/tracking';
import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { asVolume } from '../../../core/kubernetes/volume';
import { mountedClaims } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import { recordOn } from '../../../core/model/move-record';
import { isClaim, isWorkload, type ApplicationResource, type Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { holdsOperatorData } from '../../../systems/custom-resources';
import { CLAIM } from '../../load/live/api';
import type { Situation } from '../move';
import { isFromTemplateOf, writersOf } from '../writers';
import { claimInGit, liveClaim, newClaimLike, shown, type ClaimName, type Rebinding } from './rebinding';
import { adoptRebinding, nameTaken, ownedByOperator, startRebinding } from './refusals';

export interface NamespaceChange {
  readonly command: string;
  readonly application: ApplicationResource;
  readonly from: string;
  readonly to: string;
}

export function objectsOf(desired: Cluster, { object }: ApplicationResource): Resource[] {
  return desired.resources.filter(({ owner }) => owner?.object === object);
}

function claimNamesOf(resource: Resource): string[] {
  return isClaim(resource) ? [resource.name] : isWorkload(resource) ? mountedClaims(resource) : [];
}

/** The namespace that the Application's claims are in. It is `to` only if none is elsewhere. */
export function namespaceOfClaims(desired: Cluster, application: ApplicationResource, to: string): string {
  const objects = objectsOf(desired, application);
  const operated = objects.find(
    ({ object, namespace }) => namespace && namespace !== to && holdsOperatorData(object),
  );
  if (operated) throw ownedByOperator(`Data of ${application.target}`, operated.object);
  const holders = objects.filter(
    (each) => claimNamesOf(each).length > 0 || asStatefulSet(each.object)?.hasClaims,
  );
  const namespaces = unique(holders.flatMap(({ namespace }) => namespace ?? []));
  if (namespaces.length === 0)
    throw new Failure(
      `${application.target} has no claims, so there is no volume to move.`,
      'Change its namespace in one pull request. `stowage diff` shows what that deletes and creates.',
    );
  const [only = to, other] = namespaces;
  if (other === undefined) return only;
  if (namespaces.includes(application.destinationNamespace)) return application.destinationNamespace;
  throw new Failure(
    `${application.target} has claims in several namespaces, and none is its destination: ${listed(namespaces)}.`,
    'Set destination.namespace to the one that is to move. Merge that, and run this command again.',
  );
}

/** Its own claims, those that its pods mount, and those of its StatefulSets, also of replicas that are scaled away. */
async function claimsToMove(
  { desired, live }: Situation,
  application: ApplicationResource,
  namespace: string,
): Promise<string[]> {
  const objects = objectsOf(desired, application).filter((resource) => resource.namespace === namespace);
  const inCluster = await live.destination.list(CLAIM, ({ metadata }) => metadata.name, namespace);
  const ofTemplates = inCluster.filter((name) =>
    objects.some(({ object }) => isFromTemplateOf(object, name)),
  );
  return unique([...objects.flatMap(claimNamesOf), ...ofTemplates]);
}

function refuseWriters(
  desired: Cluster,
  { application, from }: NamespaceChange,
  names: readonly string[],
): void {
  for (const { owner, object, target } of writersOf(desired, from, names)) {
    if (owner?.object !== application.object)
      throw new Failure(
        `${target} mounts a claim of ${application.target}, and would stay behind in the namespace ${from}.`,
        'A pod mounts only claims of its own namespace. Put that workload into this Application first, or take the claim out of it.',
      );
    if (asStatefulSet(object)?.deletesClaimsWhenDeleted)
      throw new Failure(
        `${target} deletes its claims when it leaves the namespace ${from}.`,
        'Set persistentVolumeClaimRetentionPolicy.whenDeleted to Retain. Merge that, and run this command again.',
      );
  }
}

/** The rebindings of the claims that have no note yet, while Git has the old namespace. */
export async function startRebindings(
  situation: Situation,
  change: NamespaceChange,
  noted: readonly Rebinding[],
): Promise<Rebinding[]> {
  const { desired, live } = situation;
  const names = await claimsToMove(situation, change.application, change.from);
  if (names.length + noted.length === 0)
    throw new Failure(
      `The cluster has no claim of ${change.application.target} in the namespace ${change.from}.`,
      'Check the context, run `git pull`, and see that Argo CD has synced the Application.',
    );
  refuseWriters(desired, change, names);
  const rebindings: Rebinding[] = [];
  for (const name of names.filter((each) => !noted.some(({ from }) => from.name === each))) {
    const [from, to] = [
      { namespace: change.from, name },
      { namespace: change.to, name },
    ];
    if (claimInGit(desired, to)) throw nameTaken(to, 'Git');
    const { volume, claim } = await startRebinding(live.destination, change.command, from, to);
    rebindings.push({
      from,
      to,
      volume,
      manifest: claimInGit(desired, from) ? undefined : newClaimLike(claim, to, volume),
    });
  }
  return rebindings;
}

/**
 * Throws if a StatefulSet has a new, empty claim, while the claim of the same name in another namespace has no workload
 * in Git any more.
 */
async function refuseFreshClaim({ desired, live }: Situation, from: ClaimName, to: ClaimName): Promise<void> {
  const claim = await liveClaim(live.destination, to);
  const isFresh = claim && annotationOf(claim, 'pv.kubernetes.io/bound-by-controller') !== undefined;
  if (!isFresh || writersOf(desired, from.namespace, [from.name]).length > 0) return;
  throw new Failure(
    `The claim ${shown(to)} has a volume of its own, and no workload in Git uses ${shown(from)}. The Application seems to have moved without its data.`,
    `If so, revert that change, which brings the pods back to their data. Save what they have written in ${to.namespace}, delete the claims there, and run this command again.`,
  );
}

/** The volumes that a switch by hand has left in the old namespace. Empty if the move is done. */
export async function adoptRebindings(
  situation: Situation,
  { command, application, to: namespace }: NamespaceChange,
  volumes: readonly KubeObject[],
): Promise<Rebinding[]> {
  const { desired, live } = situation;
  const objects = objectsOf(desired, application);
  const names = objects.flatMap(claimNamesOf);
  const rebindings: Rebinding[] = [];
  for (const volume of volumes) {
    const { claimRef: from, phase } = asVolume(volume);
    if (from.namespace === namespace || recordOn(volume)?.command === command) continue;
    const to = { namespace, name: from.name };
    if (objects.some(({ object }) => isFromTemplateOf(object, from.name)))
      await refuseFreshClaim(situation, from, to);
    const asked = names.includes(from.name) ? claimInGit(desired, to)?.volumeName : undefined;
    if (asked === undefined) continue;
    const oldClaim = await liveClaim(live.destination, from);
    // Many namespaces have a claim of the same name.
    const wasOwn = oldClaim ? trackerNameOf(oldClaim) === application.name : phase === 'Released';
    if (asked ? asked === volume.metadata.name : wasOwn)
      rebindings.push(await adoptRebinding(live.destination, command, { from, to, volume }, asked));
  }
  return rebindings;
}
