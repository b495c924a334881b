import { driverBehind, driverOf, providedBy } from '../../../charts/drivers/lookup';
import { firstMerge } from '../../../core/advice';
import { isArgocdObject } from '../../../core/argocd/application';
import { isKeptByHelm, optionName, syncOptionsOf } from '../../../core/argocd/names';
import { unique, valueAt } from '../../../core/data';
import { differences } from '../../../core/differences';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { asAutoscaler, asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import { isApplication, isStorageClass } from '../../../core/model/resource';
import type { ClassResource, Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { isBefore } from '../../../core/versions';
import { dataKindOf } from '../../../systems';
import { openedExposures, severityOfExposures } from './exposures';
import { exposedExternalData } from './external-data';
import { claimSetsOf, finderIn, placedObject, reclaimOfReplicas } from './reclaim';

/** Each autoscaler with the fewest replicas that it allows, by the namespace and name of its StatefulSet. */
const autoscalersOf = once(({ resources }: Cluster) => {
  const autoscalers = new Map<string, { subject: Resource; floor: number }>();
  for (const subject of resources) {
    const scaler = asAutoscaler(subject.object);
    if (scaler)
      autoscalers.set(`${subject.namespace}/${scaler.statefulSet}`, { subject, floor: scaler.floor });
  }
  return autoscalers;
});

/**
 * Finds a StatefulSet that deletes the claims of its replicas when it scales down, and that may now get fewer replicas
 * because an autoscaler is added, changed, or replaced by a fixed number.
 */
function lowerAutoscaling(after: Resource, comparison: Comparison): Risk | [] {
  const set = asStatefulSet(after.object);
  const before = set?.hasClaims && set.deletesClaimsWhenScaled && comparison.transition.pairOf(after)?.before;
  if (!before) return [];
  const oldScaler = autoscalersOf(comparison.before).get(`${before.namespace}/${before.name}`);
  const newScaler = autoscalersOf(comparison.after).get(`${before.namespace}/${before.name}`);
  if (!oldScaler && !newScaler) return [];
  const [oldReplicas, newReplicas] = [before, after].map(({ object }) => valueAt(object, 'spec.replicas'));
  const setsReplicas = newReplicas !== undefined && (newReplicas !== oldReplicas || !newScaler);
  const oldFloor = oldScaler?.floor ?? asStatefulSet(before.object)?.replicas ?? 0;
  const limits = [newScaler, setsReplicas ? { subject: after, floor: set.replicas } : undefined];
  const loweredLimit = limits.find((limit) => limit && limit.floor < oldFloor);
  if (!loweredLimit) return [];
  const message = `${before.target} had at least ${oldFloor} replicas, and may now be scaled down to ${loweredLimit.floor}. The claim of each removed replica is deleted. ${reclaimOfReplicas(before, comparison.before)}`;
  const hint = `Keep the number of replicas that hold data, or ${firstMerge('sets whenScaled to Retain')}.`;
  return { subject: loweredLimit.subject, states: [oldFloor, loweredLimit.floor], message, hint };
}

const HINT = 'Keep the protection, unless this is the first step of a planned removal.';

/** Whether the change lifts a protection that may reach the objects of other Applications. */
export function exposesOtherApplications({ before, after }: Pair<Resource>): boolean {
  return !!before && !!after && isArgocdObject(after.object) && openedExposures({ before, after }).length > 0;
}

/** The sync option that closes each of these exposures. */
const CLOSED_BY: Readonly<Record<string, string>> = {
  prune: 'Prune=false',
  'confirm-prune': 'Prune=false',
  delete: 'Delete=false',
  'confirm-delete': 'Delete=false',
  'helm-keep': 'Delete=false',
};

/** Whether the object's Application has the guard before and after the change. From Argo CD 3.4 on, its objects inherit it. */
function inheritsGuard(id: string, pair: Required<Pair<Resource>>, { transition }: Comparison): boolean {
  const option = CLOSED_BY[id];
  if (!option || isApplication(pair.after) || isBefore(transition.versions.argocd, '3.4')) return false;
  const isOverridden = syncOptionsOf(pair.after.object).some(
    (own) => own !== option && optionName(own) === optionName(option),
  );
  return !isOverridden && [pair.before, pair.after].every(({ owner }) => owner?.syncOptions.includes(option));
}

/** Whether the change only resumes an automated sync, with no more than the pruning that it had before the pause. */
function onlyResumes({ before, after }: Required<Pair<Resource>>, comparison: Comparison): boolean {
  const earlier = comparison.beforePause.get(before);
  const isOfAutomation = (id: string): boolean => id === 'automated-prune' || id === 'allow-empty';
  return (
    earlier !== undefined &&
    openedExposures({ before, after }).every(([[id]]) => isOfAutomation(id)) &&
    !openedExposures({ before: earlier, after }).some(([[id]]) => isOfAutomation(id))
  );
}

/** Whether the object had the very protection that this exposure names. A stronger one closes it too. */
function hadProtection(id: string, before: Resource): boolean {
  const options = [...syncOptionsOf(before.object), ...(isApplication(before) ? before.syncOptions : [])];
  if (id === 'confirm-prune') return options.includes('Prune=confirm');
  if (id === 'confirm-delete') return options.includes('Delete=confirm');
  return id !== 'helm-keep' || isKeptByHelm(before.object);
}

function exposedObject(pair: Required<Pair<Resource>>, comparison: Comparison): Risk | [] {
  const { before, after } = pair;
  const exposures = openedExposures(pair);
  if (exposures.every(([[id]]) => inheritsGuard(id, pair, comparison))) return [];
  const severity = severityOfExposures(after, exposures, comparison);
  if (!severity || onlyResumes(pair, comparison)) return [];
  const opened = exposures.map(([exposure]) => exposure);
  const lost = unique(opened.flatMap(([id, text]) => (hadProtection(id, before) ? text : [])));
  return {
    subject: after,
    states: unique(opened.map(([id]) => id)),
    at: [isApplication(after) ? 'sync' : 'annotations'],
    severity,
    supersedes: opened.flatMap(([, , , rule]) => rule ?? []),
    message: `${after.target} loses a protection: ${lost.join('; ')}. From now on ${isApplication(after) ? 'what it made' : 'it, or its data,'} can be deleted.`,
    hint: HINT,
  };
}

/** A custom resource has settings by which its operator keeps or deletes data. */
function exposedByOperator({ before, after }: Required<Pair<Resource>>, comparison: Comparison): Risk | [] {
  const [wasOpen, isOpen = {}] = (
    [
      [before, comparison.before],
      [after, comparison.after],
    ] as const
  ).map(([resource, cluster]) =>
    dataKindOf(resource.object)?.exposures?.(placedObject(resource), finderIn(cluster)),
  );
  const kept = claimSetsOf(before, comparison.before).filter(({ areDeleted }) => areDeleted === false);
  const exposed = claimSetsOf(after, comparison.after).filter(
    ({ name, areDeleted }) => areDeleted && kept.some((claimSet) => claimSet.name === name),
  );
  const opened = unique([
    ...exposedExternalData({ before, after }, comparison),
    ...Object.keys(isOpen).filter((text) => isOpen[text] && !wasOpen?.[text]),
    ...exposed.map(({ because }) => `its claims go with it, because ${because}`),
  ]);
  if (opened.length === 0) return [];
  const changedFields = differences(before.object, after.object).filter(({ path }) => path[1] !== 'labels');
  const message = `${after.target} loses a protection: ${opened.join('; ')}. From now on data that was kept can be deleted.`;
  return { subject: after, states: [changedFields, exposed.map(({ field }) => field)], message, hint: HINT };
}

function exposedByClass(pair: Required<Pair<ClassResource>>, comparison: Comparison): Risk | [] {
  const storage = driverBehind(pair.after, comparison.after).driver?.system?.storage;
  const states = [pair.before.parameters, pair.after.parameters] as const;
  const [removedFiles, removesFiles] = states.map((parameters) => storage?.classRemovesFiles?.(parameters));
  if (removedFiles || !removesFiles || !pair.before.deletes) return [];
  // The parameters of a class are immutable, so new parameters count only if the class is recreated.
  if (comparison.fateOf(pair)?.fate !== 'recreated') return [];
  const message =
    'The driver reads the class when it deletes a volume, so the files of existing volumes can now be deleted too.';
  return { subject: pair.after, states, message, hint: 'Add a class under a new name.' };
}

function exposedByDriver({ before, after }: Required<Pair<Release>>, cluster: Cluster): Risk | [] {
  const [removedFiles, removesFiles] = [before, after].map((release) =>
    driverOf(release)?.system?.storage?.removesFiles?.(release.installation.values),
  );
  if (removedFiles !== false || removesFiles !== true) return [];
  const classes = cluster.storageClasses.filter(({ provisioner }) => provisioner === providedBy(after));
  const severity = classes.length > 0 && !classes.some(({ deletes }) => deletes) ? 'warning' : 'error';
  const message =
    'The driver used to keep the files of a volume with reclaim policy Delete. From now on they can be deleted with it.';
  const hint = 'Make sure that nobody relies on that.';
  return { subject: after, states: ['removes-files'], at: ['values'], severity, message, hint };
}

export const protectionLifted = defineRule('protection-lifted', 'diff', {
  why: 'Something that Argo CD, a driver or an operator used to keep can now be deleted: by pruning, by cascade, by an autoscaler, or with its volume, snapshot or custom resource. Turning on pruning or a cascade is not reported if all the data that it could reach, in child Applications and namespaces too, has a guard against it, or if an automated sync that was paused goes on as before. It is a warning if it reaches only a StatefulSet that leaves its claims behind, or a namespace in which Git shows no data.',
  fix: 'Keep the protection, or waive this as the first step of a planned removal.',
  change: (comparison) => [
    ...inBoth(comparison.objects).flatMap((pair) =>
      [exposedObject(pair, comparison), exposedByOperator(pair, comparison)].flat(),
    ),
    ...comparison.after.workloads.flatMap((workload) => lowerAutoscaling(workload, comparison)),
    ...comparison.inBoth(isStorageClass).flatMap((pair) => exposedByClass(pair, comparison)),
    ...inBoth(comparison.releases).flatMap((pair) => exposedByDriver(pair, comparison.after)),
  ],
});
