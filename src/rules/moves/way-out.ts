/* Finds the command that does safely what a blocked change is meant to do. */
import { hookOf } from '../../../core/argocd/hooks';
import { mapsAt, sameData, textAt, withValue } from '../../../core/data';
import { movesToOtherCluster } from '../../../core/fate/removing';
import type { Pair } from '../../../core/fate/transition';
import type { KubeObject } from '../../../core/kubernetes/object';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { CLAIM_SIZE, requestedSize } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, isClaim, isWorkload, type Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { shellWord } from '../../../core/text';
import { claimSetsOf, classNamed } from '../data/reclaim';
import { attemptedRebindings, classOfClaim, placesOf } from '../data/rebindings';
import { usersOf } from '../data/claim-users';

/** The words after `stowage`. */
type Command = readonly string[];

const STOPPABLE = ['Deployment', 'ReplicaSet', 'Rollout', 'StatefulSet', 'CronJob'];

/** Where Git does not show the namespace, the user has to fill it in. */
function argumentFor({ object, owner, name }: Resource): string {
  return `${object.metadata.namespace || owner?.destinationNamespace || 'NAMESPACE'}/${name}`;
}

const canStop = ({ kind, object }: Resource): boolean =>
  STOPPABLE.includes(kind) && !asStatefulSet(object)?.deletesClaimsWhenScaled;

const objectsOf = (application: Resource, { resources }: Cluster): Resource[] =>
  resources.filter(({ owner }) => owner?.target === application.target);

/** The claim that the change adds in place of one that it removes. */
function successorOf(old: Resource, comparison: Comparison): Resource | undefined {
  const alone = (side: 'before' | 'after'): Resource[] =>
    comparison.objects
      .flatMap((pair) => (pair.before && pair.after ? [] : (pair[side] ?? [])))
      .filter((claim) => isClaim(claim) && claim.namespace === old.namespace)
      .filter(({ owner }) => owner?.target === old.owner?.target);
  const [added, places] = [alone('after'), placesOf(old, comparison.before)];
  if (added.length === 1 && alone('before').length === 1) return added[0];
  return added.find((claim) => placesOf(claim, comparison.after).some((place) => places.includes(place)));
}

function moveOfClaim(old: Resource, comparison: Comparison): Command | undefined {
  const { before, after } = comparison;
  const next = comparison.pairOf(old).after ?? successorOf(old, comparison);
  const users = usersOf(old, before);
  // A StatefulSet finds the claims of its templates by their names.
  const isOfTemplate = users.length > 0 && placesOf(old, before).length === 0;
  if (!next || isOfTemplate || !users.every(canStop) || hookOf(old.object)) return undefined;
  const naming = next.name === old.name ? [] : ['--to', next.name];
  const [oldClass, newClass] = [old, next].map(({ object }) => classOfClaim(object, before));
  if (!newClass || oldClass === newClass)
    return naming.length > 0 ? ['move', argumentFor(old), ...naming] : undefined;
  const isKnown = !after.isComplete || after.storageClasses.some(({ name }) => name === newClass);
  return oldClass !== undefined && isKnown && textAt(old.object, 'spec.volumeMode') !== 'Block'
    ? ['move', argumentFor(old), '--class', newClass, ...naming]
    : undefined;
}

function growth({ before, after }: Required<Pair<Resource>>, cluster: Cluster): Command | undefined {
  const [olds = [], news = []] = [before, after].map(({ object }) =>
    mapsAt(object, 'spec.volumeClaimTemplates'),
  );
  const changed = news.filter((template, index) => !sameData(template, olds[index]));
  const [grown] = changed;
  const old = grown && olds[news.indexOf(grown)];
  if (!old || changed.length > 1 || olds.length !== news.length) return undefined;
  const size = requestedSize(grown);
  const className = textAt(old, 'spec.storageClassName');
  const canGrow = className !== '' && classNamed(className, cluster)?.allowVolumeExpansion !== false;
  const onlyGrows =
    bytesOf(size) > bytesOf(requestedSize(old)) && sameData(withValue(old, CLAIM_SIZE, size), grown);
  const template = news.length > 1 ? ['--template', textAt(grown, 'metadata.name') ?? ''] : [];
  return canGrow && onlyGrows ? ['grow', argumentFor(after), '--size', String(size), ...template] : undefined;
}

function canChangeNamespace(application: Resource, cluster: Cluster): boolean {
  const objects = objectsOf(application, cluster);
  const sets = objects.filter(({ object }) => asStatefulSet(object)?.hasClaims);
  const claims = objects.filter(isClaim);
  const users = [...sets, ...claims.flatMap((claim) => usersOf(claim, cluster))];
  const keepsClaims = (object: KubeObject): boolean => !asStatefulSet(object)?.deletesClaimsWhenDeleted;
  return (
    sets.length + claims.length > 0 &&
    objects.every((resource) => claimSetsOf(resource, cluster).length === 0) &&
    users.every((user) => canStop(user) && keepsClaims(user.object) && objects.includes(user))
  );
}

/** The new Application that has the release, or all objects, of one that leaves Git. */
function renamedTo(old: Resource, comparison: Comparison): Resource | undefined {
  const ofRelease = comparison.renamed.find(({ before }) => before.target === old.target)?.after.application;
  const heirs = objectsOf(old, comparison.before).map((resource) => comparison.pairOf(resource).after?.owner);
  const [first] = heirs;
  const heir = ofRelease ?? (heirs.every((owner) => owner?.target === first?.target) ? first : undefined);
  return comparison.before.applications.some(({ target }) => target === heir?.target) ? undefined : heir;
}

function moveOfApplication(resource: Resource, comparison: Comparison): Command | undefined {
  const old = comparison.before.applications.find(({ target }) => target === resource.target);
  const next = old && (comparison.pairOf(old).after ?? renamedTo(old, comparison));
  if (!old || !next || !isApplication(next) || movesToOtherCluster(old, next)) return undefined;
  const subject = `Application/${old.name}`;
  if (next.destinationNamespace !== old.destinationNamespace)
    return next.name === old.name && canChangeNamespace(old, comparison.before)
      ? ['move', subject, '--namespace', next.destinationNamespace]
      : undefined;
  const hasDeleteHook = objectsOf(old, comparison.before).some(
    ({ object }) => hookOf(object)?.deletePhases.length,
  );
  return next.target === old.target || hasDeleteHook ? undefined : ['move', subject, '--to', next.name];
}

function commandFor(ruleId: string, { subject }: Risk, comparison: Comparison): Command | undefined {
  if ('application' in subject) {
    const release = comparison.renamed.find(({ before }) => before.target === subject.target)?.before;
    return ruleId === 'driver-removed' && release
      ? moveOfApplication(release.application, comparison)
      : undefined;
  }
  const { before, after } = 'object' in subject ? comparison.pairOf(subject as Resource) : {};
  if (!before) return undefined;
  switch (ruleId) {
    case 'destination-changed':
      return moveOfApplication(before, comparison);
    case 'object-removed':
      return (
        (before.owner && moveOfApplication(before.owner, comparison)) ??
        (isClaim(before) && !after ? moveOfClaim(before, comparison) : undefined)
      );
    case 'immutable-field':
      return isClaim(before)
        ? moveOfClaim(before, comparison)
        : after && growth({ before, after }, comparison.after);
    case 'backend-changed': {
      const [left, other] = comparison.before.claims.filter(
        (claim) =>
          isWorkload(before) &&
          !comparison.pairOf(claim).after &&
          usersOf(claim, comparison.before).includes(before),
      );
      return left && !other ? moveOfClaim(left, comparison) : undefined;
    }
    default:
      return undefined;
  }
}

/** Why a new claim that names a volume cannot take it over from the claim that leaves Git. */
function whyNotRebound({ subject }: Risk, comparison: Comparison): string | undefined {
  const { object }: Partial<Resource> = subject;
  const attempt = attemptedRebindings(comparison).find(
    ({ from, whyImpossible }) => from.holder.object === object && whyImpossible,
  );
  return attempt && `${attempt.to.target} cannot take over the volume, because ${attempt.whyImpossible}.`;
}

/** Makes the first word of a sentence lower case, unless it is a name. */
const asClause = (sentence: string): string =>
  sentence.replace(/^(?!Argo|Git|Helm|Kubernetes)[A-Z](?=[a-z]*[ ,])/, (letter) => letter.toLowerCase());

/** The hint of an error. If `stowage move` or `stowage grow` can make the change safely, that command comes first. */
export function hintWithWayOut(ruleId: string, risk: Risk, comparison: Comparison): string {
  const command = commandFor(ruleId, risk, comparison)?.map(shellWord).join(' ');
  const sentences = [
    ruleId === 'object-removed' && whyNotRebound(risk, comparison),
    command &&
      `Undo this change, and run \`stowage ${command}\` with the cluster's --context, which keeps the data.`,
    command ? `Without a move, ${asClause(risk.hint)}` : risk.hint,
  ];
  return sentences.filter(Boolean).join(' ');
}
