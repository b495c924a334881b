import { driverBehind, driverOf, providedBy } from '../../../charts/drivers/lookup';
import { dataKindOf } from '../../../systems';
import { hookOf } from '../../../core/argocd/hooks';
import { FORCE, isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { unique } from '../../../core/data';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import {
  isApplication,
  isStorageClass,
  isVolume,
  type ClassResource,
  type Resource,
} from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { claimSetsOf } from './operated';
import { syncsData, prunesByItself, dataAtRiskOf } from './data-at-risk';
import { isArgocd, keepsApplications } from '../../../core/argocd/application';
import { onAutoscaled } from './autoscaled';

const PLANNED = 'Keep the protection, unless this is the first step of a planned removal.';

/** Each way in which data can be lost through this object, and whether that way is open. The texts are digested. */
function exposuresOf(resource: Resource, options: readonly string[]): Record<string, boolean> {
  const { object, kind } = resource;
  const [application, statefulSet] = [isApplication(resource) ? resource : undefined, asStatefulSet(object)];
  const has = (option: string): boolean => options.includes(option);
  // A class holds no data, and `recreate` is the way to change one.
  const isForced = DATA_KINDS.includes(kind) && !kind.endsWith('Class') && has(FORCE);
  return {
    'it loses Prune=false': !has('Prune=false'),
    'it loses Delete=false': !has('Delete=false'),
    'pruning needs no confirmation': !has('Prune=false') && !has('Prune=confirm'),
    'deletion needs no confirmation': !has('Delete=false') && !has('Delete=confirm'),
    'it loses helm.sh/resource-policy: keep': !isKeptByHelm(object) && !has('Delete=false'),
    'it becomes a hook': DATA_KINDS.includes(kind) && hookOf(object)?.isSkipped === false,
    'a change that cannot be patched is forced': isForced,
    'every sync replaces by force': isForced && has('Replace=true'),
    'its reclaim policy is no longer Retain': isVolume(resource) && resource.reclaimPolicy !== 'Retain',
    'its claims go with it': statefulSet?.deletesClaimsWhenDeleted ?? false,
    'its claims go when it scales down': statefulSet?.deletesClaimsWhenScaled ?? false,
    'cascading deletion is turned on': application?.cascades ?? false,
    'automatic pruning is turned on': prunesByItself(resource),
    'it deletes the Applications that it no longer generates':
      isArgocd(object, 'ApplicationSet') && !keepsApplications(object),
    'it may prune everything': Boolean(application?.automated?.prune && application.automated.allowEmpty),
  };
}

/** An Application's annotation guards the Application, and its `syncOptions` what it makes. Neither stands in for the other. */
function guardsOf(resource: Resource): Record<string, boolean>[] {
  const options = [
    syncOptionsOf(resource.object),
    ...(isApplication(resource) ? [resource.syncOptions] : []),
  ];
  return options.map((option) => exposuresOf(resource, option));
}

/** In somebody's repository most objects hold no data. What an Application of Applications leads to may not be loaded. */
function severityFor(resource: Resource, cluster: Cluster): Risk['severity'] | 'none' {
  if (cluster.isComplete || dataAtRiskOf(resource) || syncsData(resource, cluster)) return 'error';
  const leadsOn = cluster.applications.some(
    ({ owner, generatedBy }) => (owner ?? generatedBy)?.object === resource.object,
  );
  return leadsOn ? 'warning' : 'none';
}

function onObject({ before, after }: Required<Pair<Resource>>, cluster: Cluster): Risk[] {
  const [old, fresh] = [guardsOf(before), guardsOf(after)];
  const opened = Object.keys(fresh[0] ?? {}).filter((way) =>
    fresh.some((exposures, index) => exposures[way] && !old[index]?.[way]),
  );
  const severity = opened.length > 0 ? severityFor(after, cluster) : 'none';
  if (severity === 'none') return [];
  const [at, exposed] = isApplication(after) ? ['sync', 'what it made'] : ['annotations', 'it, or its data,'];
  return [
    {
      subject: after,
      states: [undefined, opened],
      at: [at],
      supersedes: [
        ...(opened.includes('it becomes a hook') ? ['data-hook'] : []),
        ...(opened.some((way) => way.includes('force')) ? ['unsafe-sync-option'] : []),
      ],
      severity,
      message: `${after.target} loses a protection: ${opened.join('; ')}. From now on ${exposed} can be deleted.`,
      hint: PLANNED,
    },
  ];
}

/** The settings by which an operator keeps or deletes data. */
function onOperated({ before, after }: Required<Pair<Resource>>, comparison: Comparison): Risk[] {
  const [old, fresh = {}] = [before, after].map(({ object }) => dataKindOf(object)?.exposures?.(object));
  const kept = claimSetsOf(before, comparison.before).filter(({ areDeleted }) => areDeleted === false);
  const exposed = claimSetsOf(after, comparison.after).filter(
    ({ name, areDeleted }) => areDeleted && kept.some((claimSet) => claimSet.name === name),
  );
  const opened = unique([
    ...Object.keys(fresh).filter((way) => fresh[way] && !old?.[way]),
    ...exposed.map(({ because }) => `its claims go with it, because ${because}`),
  ]);
  if (opened.length === 0) return [];
  return [
    {
      subject: after,
      states: [undefined, opened],
      message: `${after.target} loses a protection: ${opened.join('; ')}. From now on data that was kept can be deleted.`,
      hint: PLANNED,
    },
  ];
}

function onClass(pair: Required<Pair<ClassResource>>, comparison: Comparison): Risk[] {
  const storage = driverBehind(pair.after, comparison.after).driver?.system?.storage;
  const states = [pair.before.parameters, pair.after.parameters] as const;
  const [old, fresh] = states.map((parameters) => storage?.classRemovesFiles?.(parameters));
  if (old || !fresh || !pair.before.deletes || comparison.fateOf(pair)?.fate !== 'recreated') return [];
  const message =
    'The driver reads the class when it deletes a volume, so the files of existing volumes can now be deleted too.';
  return [{ subject: pair.after, states, message, hint: 'Add a class under a new name.' }];
}

function onDriver({ before, after }: Required<Pair<Release>>, cluster: Cluster): Risk[] {
  const [old, fresh] = [before, after].map((release) =>
    driverOf(release)?.system?.storage?.removesFiles?.(release.installation.values),
  );
  if (old !== false || fresh !== true) return [];
  const classes = cluster.storageClasses.filter(({ provisioner }) => provisioner === providedBy(after));
  const areAllRetained = classes.length > 0 && !classes.some(({ deletes }) => deletes);
  return [
    {
      subject: after,
      states: ['keeps files', 'removes files'],
      at: ['values'],
      severity: areAllRetained ? 'warning' : 'error',
      message:
        'The driver used to keep the files of a volume with reclaim policy Delete. From now on they can be deleted with it.',
      hint: 'Make sure that nobody relies on that.',
    },
  ];
}

export const protectionLifted: Rule = {
  id: 'protection-lifted',
  stage: 'diff',
  severity: 'error',
  why: 'Something that Argo CD, a driver or an operator used to keep can now be deleted: by pruning, by cascade, by an autoscaler, or with its volume, snapshot or custom resource.',
  fix: 'Keep the protection, or waive this as the first step of a planned removal.',
  change: (comparison) => [
    ...inBoth(comparison.objects).flatMap((pair) => [
      ...onObject(pair, comparison.after),
      ...onOperated(pair, comparison),
    ]),
    ...comparison.after.workloads.flatMap((workload) => onAutoscaled(workload, comparison)),
    ...comparison.inBoth(isStorageClass).flatMap((pair) => onClass(pair, comparison)),
    ...inBoth(comparison.releases).flatMap((pair) => onDriver(pair, comparison.after)),
  ],
};
