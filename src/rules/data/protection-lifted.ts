import { driverBehind, driverOf, providedBy } from '../../../charts/drivers/lookup';
import { firstMerge } from '../../../core/advice';
import { isArgocd, isArgocdObject } from '../../../core/argocd/application';
import { keepsApplications } from '../../../core/argocd/settings';
import { hookOf } from '../../../core/argocd/hooks';
import { FORCE, isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { unique, valueAt } from '../../../core/data';
import { differences } from '../../../core/differences';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { asAutoscaler, asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import { isApplication, isStorageClass, isVolume } from '../../../core/model/resource';
import type { ClassResource, Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { dataKindOf } from '../../../systems';
import { dataAtRiskOf } from './data-at-risk';
import { severityOfExposure, worstOf, type Deletion } from './exposed-data';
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

/** A way to lose data through an object: its id for the digest, its message text, and whether it applies. */
type Exposure = readonly [id: string, text: string, isOpen: boolean, supersedes?: string];

const OF_SPEC = ['cascade', 'automated-prune', 'allow-empty'];
const OF_PRUNING = ['prune', 'confirm-prune', 'automated-prune', 'allow-empty'];

function exposuresOf(resource: Resource, syncOptions: readonly string[]): Exposure[] {
  const { object, kind } = resource;
  const has = (option: string): boolean => syncOptions.includes(option);
  const application = isApplication(resource) ? resource : undefined;
  // The API server refuses a quoted "true". It counts where it is written, so that taking the quotes off is a repair.
  const isQuoted = valueAt(object, 'spec.syncPolicy.automated.prune') === 'true';
  const prunes = application?.automated !== undefined && (application.automated.prune || isQuoted);
  const holdsPruningBack = application?.syncOptions.some((option) => /^Prune=(false|confirm)$/.test(option));
  const statefulSet = asStatefulSet(object);
  const isHook = DATA_KINDS.includes(kind) && hookOf(object)?.isSkipped === false;
  // A class holds no data, and recreating it is the only way to change it.
  const isForced = DATA_KINDS.includes(kind) && !kind.endsWith('Class') && has(FORCE);
  const reclaims = isVolume(resource) && resource.reclaimPolicy !== 'Retain';
  const deletesApplications = isArgocd(object, 'ApplicationSet') && !keepsApplications(object);
  return [
    ['prune', 'it loses Prune=false', !has('Prune=false')],
    ['delete', 'it loses Delete=false', !has('Delete=false')],
    ['confirm-prune', 'pruning needs no confirmation', !has('Prune=false') && !has('Prune=confirm')],
    ['confirm-delete', 'deletion needs no confirmation', !has('Delete=false') && !has('Delete=confirm')],
    ['helm-keep', 'it loses helm.sh/resource-policy: keep', !isKeptByHelm(object) && !has('Delete=false')],
    ['hook', 'it becomes a hook', isHook, 'data-hook'],
    ['force', 'a change that cannot be patched is forced', isForced, 'unsafe-sync-option'],
    ['replace', 'every sync replaces by force', isForced && has('Replace=true'), 'unsafe-sync-option'],
    ['reclaim', 'its reclaim policy is no longer Retain', reclaims],
    ['when-deleted', 'its claims go with it', statefulSet?.deletesClaimsWhenDeleted === true],
    ['when-scaled', 'its claims go when it scales down', statefulSet?.deletesClaimsWhenScaled === true],
    ['cascade', 'cascading deletion is turned on', application?.cascades === true],
    ['automated-prune', 'automatic pruning is turned on', prunes && !holdsPruningBack],
    ['applications-sync', 'it deletes the Applications that it no longer generates', deletesApplications],
    ['allow-empty', 'it may prune everything', prunes && application.automated?.allowEmpty === true],
  ];
}

/** An Application's annotation protects the Application, and its `syncOptions` protect its objects. Both count. */
function allExposuresOf(resource: Resource): Exposure[] {
  const annotated = exposuresOf(resource, syncOptionsOf(resource.object));
  return isApplication(resource) ? [...annotated, ...exposuresOf(resource, resource.syncOptions)] : annotated;
}

/** The exposures that the change opens, each with the kind of deletion that it makes possible. */
function openedExposures({ before, after }: Required<Pair<Resource>>): [Exposure, Deletion][] {
  const exposuresBefore = allExposuresOf(before);
  const exposures = allExposuresOf(after);
  return exposures.flatMap((exposure, index): [Exposure, Deletion][] => {
    const [id, , isOpen] = exposure;
    if (!isOpen || exposuresBefore[index]?.[2]) return [];
    const isOfSyncOptions = isApplication(after) && index >= exposures.length / 2;
    if (!isOfSyncOptions && !OF_SPEC.includes(id)) return [[exposure, 'removal']];
    return [[exposure, OF_PRUNING.includes(id) ? 'pruning' : 'cascade']];
  });
}

/** Whether the change lifts a protection that may reach the objects of other Applications. */
export function exposesOtherApplications({ before, after }: Pair<Resource>): boolean {
  return !!before && !!after && isArgocdObject(after.object) && openedExposures({ before, after }).length > 0;
}

function exposedObject(pair: Required<Pair<Resource>>, comparison: Comparison): Risk | [] {
  const { after } = pair;
  const exposures = openedExposures(pair);
  if (exposures.length === 0) return [];
  const opened = exposures.map(([exposure]) => exposure);
  const severity = dataAtRiskOf(after)
    ? 'error'
    : worstOf(exposures.map(([, deletion]) => severityOfExposure(after, deletion, comparison)));
  if (!severity) return [];
  return {
    subject: after,
    states: unique(opened.map(([id]) => id)),
    at: [isApplication(after) ? 'sync' : 'annotations'],
    severity,
    supersedes: opened.flatMap(([, , , rule]) => rule ?? []),
    message: `${after.target} loses a protection: ${unique(opened.map(([, text]) => text)).join('; ')}. From now on ${isApplication(after) ? 'what it made' : 'it, or its data,'} can be deleted.`,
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
  why: 'Something that Argo CD, a driver or an operator used to keep can now be deleted: by pruning, by cascade, by an autoscaler, or with its volume, snapshot or custom resource. Turning on pruning or a cascade is not reported if all the data that it could reach, in child Applications and namespaces too, has a guard against it. It is a warning if it reaches only a StatefulSet that leaves its claims behind, or a namespace in which Git shows no data.',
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
