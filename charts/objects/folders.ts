import {
  IN_CLUSTER,
  isLocal,
  KEEP,
  SERVER_SIDE,
  SYNC_OPTIONS,
  type Destination,
} from '../../core/argocd/names';
import { canonical, compareText, mapsAt, unique, unlessEmpty } from '../../core/data';
import { groupKindOf, KINDS, type KubeObject, type StringMap } from '../../core/kubernetes/object';
import type { ApplicationSpecSourceDirectory } from '../../imports/application-argoproj.io';
import type { AppProjectSpec } from '../../imports/appproject-argoproj.io';
import { needsCrd, scopeOfKind } from '../../systems/custom-resources';
import type { ClusterPlan } from '../plan';
import type { ComponentPlan } from '../plan/components';
import { annotatedWaveOf } from '../plan/order';
import { claimNamespaces } from '../plan/volumes';
import type { ChartProps } from '../props/component';
import type { SyncProps } from '../props/sync';
import { combineOptions, inWave, WAVES } from './metadata';
import { canRefreshRetries } from './sync-policy';

export interface FolderSync {
  /** The name of the Application and of its project, without the cluster's prefix. */
  readonly name: string;
  /** The folder below `dist/<cluster>`. The default is that folder itself. */
  readonly folder?: string;
  readonly directory?: ApplicationSpecSourceDirectory;
  /** The default is the cluster. */
  readonly destination?: Destination;
  /** The namespaces that objects may go to, by default kube-system. The first is the default for objects that set no namespace. */
  readonly namespaces?: readonly string[];
  readonly kinds: AppProjectSpec;
  readonly annotations: StringMap;
  readonly labels?: StringMap;
  readonly project?: ChartProps['project'];
  readonly sync: SyncProps;
  readonly ignoreDifferences?: ChartProps['ignoreDifferences'];
}

/** An empty whitelist would say the same, but Argo CD drops it, and an absent one allows everything. */
const NOTHING_NAMESPACED = { namespaceResourceBlacklist: [{ group: '*', kind: '*' }] };

const ARGOCD_KINDS = ['Application', 'AppProject'].map((kind) => ({ group: 'argoproj.io', kind }));

/**
 * After its last retry Argo CD never tries a revision again, so an Application that may wait for a CRD or a namespace gets
 * many retries. Before 3.2 a retry does not take the newest commit, so a fix has to wait for the last retry. Those versions
 * get fewer retries.
 */
function retries({ facts }: ClusterPlan, mayWait = false): SyncProps['retry'] {
  const limits = canRefreshRetries(facts.argocd.version) ? { usual: 20, many: 1000 } : { usual: 3, many: 10 };
  return { limit: mayWait ? limits.many : limits.usual, backoff: { duration: '5s', maxDuration: '30s' } };
}

/** The root reads its own folder too, so that a change to it takes effect. */
export function rootSync(plan: ClusterPlan): FolderSync {
  const { argocd } = plan.facts;
  const kept = { [SYNC_OPTIONS]: KEEP.join(',') };
  return {
    name: 'storage-root',
    directory: { recurse: true, include: '{root/*.yaml,apps/*.yaml}' },
    destination: isLocal(argocd.destination) ? argocd.destination : { name: IN_CLUSTER.name },
    namespaces: [argocd.namespace],
    kinds: { namespaceResourceWhitelist: ARGOCD_KINDS },
    annotations: kept,
    project: { annotations: kept },
    // A project that is pruned in its own wave waits for an Application that only a later wave takes out of it.
    sync: { options: [SERVER_SIDE, 'PruneLast=true'], retry: retries(plan) },
  };
}

function childSync(
  folder: 'namespaces' | 'volumes' | 'extras' | 'classes' | 'backups',
  wave: number = WAVES[folder],
): Omit<FolderSync, 'kinds' | 'sync'> {
  return { name: `storage-${folder}`, folder, annotations: inWave(wave) };
}

export function namespacesSync(plan: ClusterPlan): FolderSync {
  const pointer = (label: string): string =>
    `/metadata/labels/${label.replaceAll('~', '~0').replaceAll('/', '~1')}`;
  const ignoreDifferences = unlessEmpty(
    plan.namespaces
      .filter(({ ignoreLabels }) => ignoreLabels.length > 0)
      .map(({ name, ignoreLabels }) => ({
        kind: 'Namespace',
        name,
        jsonPointers: ignoreLabels.map(pointer),
      })),
  );
  return {
    ...childSync('namespaces'),
    kinds: { clusterResourceWhitelist: [KINDS.namespace], ...NOTHING_NAMESPACED },
    ignoreDifferences,
    sync: {
      options: [SERVER_SIDE, ...(ignoreDifferences ? ['RespectIgnoreDifferences=true'] : [])],
      retry: retries(plan),
    },
  };
}

/** A claim may wait for a namespace that something else creates. */
export function volumesSync(plan: ClusterPlan): FolderSync {
  return {
    ...childSync('volumes'),
    namespaces: unique(plan.components.flatMap(claimNamespaces)).sort(compareText),
    kinds: {
      clusterResourceWhitelist: [KINDS.persistentVolume],
      namespaceResourceWhitelist: [{ group: '', kind: 'PersistentVolumeClaim' }],
    },
    sync: { options: [SERVER_SIDE], retry: retries(plan, true) },
  };
}

export function classesSync(plan: ClusterPlan, wave?: number): FolderSync {
  const hasClasses = plan.components.some(({ classes }) => classes.length > 0);
  const hasSnapshots = plan.components.some(({ snapshotClasses }) => snapshotClasses.length > 0);
  const kinds = [
    ...(hasClasses ? [KINDS.storageClass] : []),
    ...(hasSnapshots ? [KINDS.volumeSnapshotClass] : []),
  ];
  return {
    ...childSync('classes', wave),
    kinds: { clusterResourceWhitelist: kinds, ...NOTHING_NAMESPACED },
    sync: { retry: retries(plan, hasSnapshots) },
  };
}

/** It follows the tools, whose charts bring the CRDs. It cascades, so that removing the last `backup` ends that one too. */
export function backupsSync(
  plan: ClusterPlan,
  objects: readonly KubeObject[],
  waves: ReadonlyMap<string, number>,
): FolderSync {
  const afterTools = plan.backups.flatMap(({ installer }) =>
    installer ? (annotatedWaveOf(installer) ?? waves.get(installer.name) ?? 0) + 1 : [],
  );
  const kinds = unique(objects.map(groupKindOf)).sort((a, b) => compareText(a.kind, b.kind));
  return {
    ...childSync('backups', Math.max(WAVES.backups, ...afterTools)),
    namespaces: unique(objects.flatMap(({ metadata }) => metadata.namespace ?? [])).sort(compareText),
    kinds: { namespaceResourceWhitelist: kinds },
    sync: {
      cascade: true,
      options: [SERVER_SIDE, 'SkipDryRunOnMissingResource=true'],
      retry: retries(plan, true),
    },
  };
}

/**
 * The API server gives each claim template an apiVersion and a kind. Under server-side apply, a StatefulSet whose templates
 * lack them, as those of cdk8s-plus do, would stay OutOfSync for ever.
 */
function claimTemplateDefaults(objects: readonly KubeObject[]): NonNullable<FolderSync['ignoreDifferences']> {
  const lacksType = (object: KubeObject): boolean =>
    object.kind === 'StatefulSet' &&
    mapsAt(object, 'spec.volumeClaimTemplates').some(({ apiVersion, kind }) => !apiVersion || !kind);
  const jqPathExpressions = ['apiVersion', 'kind'].map((field) => `.spec.volumeClaimTemplates[]?.${field}`);
  return objects.some(lacksType) ? [{ group: 'apps', kind: 'StatefulSet', jqPathExpressions }] : [];
}

/** `namespace` is the default for objects that set no namespace. */
export function extrasSync(
  plan: ClusterPlan,
  extras: readonly KubeObject[],
  wave?: number,
  namespace?: string,
): FolderSync {
  const unplaced = extras.filter(({ metadata }) => metadata.namespace === undefined).map(groupKindOf);
  const named = unique(extras.flatMap(({ metadata }) => metadata.namespace ?? [])).sort(compareText);
  const needsDefault = named.length === 0 || unplaced.some((kind) => scopeOfKind(kind) !== 'cluster');
  const clusterKinds = unplaced.filter((kind) => scopeOfKind(kind) !== 'namespaced');
  return {
    ...childSync('extras', wave),
    namespaces: namespace !== undefined || needsDefault ? [namespace ?? 'default', ...named] : named,
    kinds: { clusterResourceWhitelist: clusterKinds.sort((a, b) => compareText(canonical(a), canonical(b))) },
    ignoreDifferences: claimTemplateDefaults(extras),
    sync: { options: [SERVER_SIDE], retry: retries(plan, true) },
  };
}

export function manifestsSync(
  plan: ClusterPlan,
  { name, config }: ComponentPlan,
  objects: readonly KubeObject[],
  wave: number,
): FolderSync {
  const shared = extrasSync(plan, objects, wave, config.namespace);
  const hasCustomKinds = objects.some(needsCrd);
  const options = [SERVER_SIDE, ...(hasCustomKinds ? ['SkipDryRunOnMissingResource=true'] : [])];
  return {
    ...shared,
    name,
    folder: `manifests/${name}`,
    annotations: { ...inWave(wave), ...config.annotations },
    labels: config.labels,
    project: config.project,
    ignoreDifferences: [...claimTemplateDefaults(objects), ...(config.ignoreDifferences ?? [])],
    sync: { ...shared.sync, ...config.sync, options: combineOptions(options, config.sync?.options) },
  };
}
