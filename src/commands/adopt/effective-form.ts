import { driverOf } from '../../../charts/drivers/lookup';
import { IMPLIED_ANNOTATIONS } from '../../../charts/objects/sync-policy';
import { COMPARE_OPTIONS, splitOptions, SYNC_OPTIONS, SYNC_WAVE, waveOf } from '../../../core/argocd/names';
import type { Project } from '../../../core/argocd/project';
import { INSTANCE_LABEL, isLive, trackerNameOf } from '../../../core/argocd/tracking';
import {
  forEachScalar,
  formatPath,
  mapAt,
  mapValues,
  mergeValues,
  sameData,
  textsAt,
  unique,
  unlessEmpty,
  valueAt,
  type Data,
} from '../../../core/data';
import { annotationOf, POD_SECURITY, type KubeObject, type StringMap } from '../../../core/kubernetes/object';
import { immutableClassFields } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/model/release';
import {
  isApplication,
  isProject,
  isSnapshotClass,
  isStorageClass,
  type Resource,
} from '../../../core/model/resource';
import { defined, omit, pickBy, withoutBlanks } from './cluster-file';
import { sourceFlags } from './extraction';
import { clusterKey } from './placement';

/** An object as it takes effect, so that two ways of writing one thing compare equal. */
interface EffectiveForm {
  /** The fields that adoption must not change. */
  readonly essential: Data;
  /** The fields that adoption may change, if it reports that. */
  readonly incidental: Data;
  /** The paths of all other fields. They do not reach the cluster file. */
  readonly dropped: readonly string[];
}

export const KEEP_NAMESPACE = 'CreateNamespace=false';
export const PROJECT_RIGHTS = ['sourceRepos', 'destinations', 'clusterResourceWhitelist'];

const below = (parent: string, keys: string): string[] => keys.split(' ').map((key) => `${parent}.${key}`);
const APPLICATION_FIELDS = [
  ...below('spec', 'project source sources ignoreDifferences syncPolicy.syncOptions'),
  ...below('spec.destination', 'name server namespace'),
  ...below('spec.syncPolicy.managedNamespaceMetadata', 'labels annotations'),
  ...below('spec.syncPolicy.automated', 'enabled prune selfHeal allowEmpty'),
  ...below('spec.syncPolicy.retry', 'limit refresh backoff.duration backoff.factor backoff.maxDuration'),
];
const SOURCE_FIELDS = [
  ...below('source', 'repoURL chart path targetRevision ref helm.releaseName helm.namespace'),
  ...below('source.helm', 'values valuesObject valueFiles ignoreMissingValueFiles parameters'),
  ...below('source.helm', 'skipCrds skipTests skipSchemaValidation passCredentials'),
];

/** The labels and annotations that kubectl, Argo CD and the API server write for their own use. */
const BOOKKEEPING =
  /^(kubectl\.kubernetes\.io\/last-applied-configuration|kubernetes\.io\/metadata\.name|argocd\.argoproj\.io\/(instance|tracking-id|installation-id|refresh|hydrate)|notified\.notifications\.argoproj\.io)$/;

/** The labels and annotations that people set. Values are as written, so they need not be strings. */
export function userMetadata(object: KubeObject): { labels: StringMap; annotations: StringMap } {
  const isUsers = (value: unknown, name: string): boolean =>
    !BOOKKEEPING.test(name) &&
    !(name === INSTANCE_LABEL && isLive(object) && value === trackerNameOf(object));
  const read = (key: string): StringMap =>
    mapValues(pickBy(mapAt(object.metadata, key), isUsers), (value) => value ?? '') as StringMap;
  return { labels: read('labels'), annotations: read('annotations') };
}

/** The user's labels and annotations without the sync wave, which Stowage derives. `keepsWave` keeps the wave. */
export function metadataConfig({ object }: Resource, keepsWave = false): Data {
  const { labels, annotations } = userMetadata(object);
  return { labels, annotations: keepsWave ? annotations : omit(annotations, SYNC_WAVE) };
}

export const optionsIn = (object: KubeObject, key: string): string[] =>
  splitOptions(annotationOf(object, key)).filter(Boolean);

/** The paths of the fields that are not `known`. A path is cut off before it can show the user's own data. */
function fieldsBesides(data: Data, known: readonly string[]): string[] {
  const paths: string[] = [];
  forEachScalar(withoutBlanks(omit(data, 'apiVersion', 'kind', 'metadata', 'status')) ?? {}, (_, path) => {
    const list = path.findIndex((step) => typeof step === 'number');
    if (!known.some((field) => `${path.join('.')}.`.startsWith(`${field}.`)))
      paths.push(formatPath(path.slice(0, list === -1 ? 4 : list)));
  });
  return unique(paths);
}

/** The defaults of a published chart. The defaults of a wrapper, or of a copy in Git, are not known. */
export function knownDefaults(release: Release): Data {
  const { installation, valuesKey, localChart } = release;
  if (valuesKey !== undefined || localChart !== undefined || installation.fromGit) return {};
  return driverOf(release)?.chart?.defaults ?? {};
}

/** What a project allows. A destination with a name and a server allows either, so it counts as two. */
export function rightsOf(project: Project): Data {
  const destinations = project.destinations.flatMap((entry) =>
    entry.name && entry.server ? [omit(entry, 'server'), omit(entry, 'name')] : entry,
  );
  return {
    sourceRepos: project.sourceRepos,
    destinations: destinations.map(withoutBlanks),
    clusterResourceWhitelist: project.clusterResourceWhitelist.map(withoutBlanks),
  };
}

/** The sync policy as Argo CD acts on it, with the keys of a component's `sync`. */
export function syncOf({ application }: Release): Data & { readonly options: string[] } {
  const { automated: flags, retry = false, syncOptions, cascades: cascade, object } = application;
  // Argo CD looks at `allowEmpty` only when it prunes.
  const automated = flags ? { ...flags, allowEmpty: flags.allowEmpty && flags.prune } : false;
  const metadata = mapAt(object, 'spec.syncPolicy.managedNamespaceMetadata');
  const [labels, annotations] = ['labels', 'annotations'].map((key) => unlessEmpty(mapAt(metadata, key)));
  const managedNamespaceMetadata =
    application.managedNamespaceMetadata &&
    defined({ labels, annotations: sameData(annotations, IMPLIED_ANNOTATIONS) ? undefined : annotations });
  const options = unique(syncOptions).filter((option) => option !== KEEP_NAMESPACE);
  return { automated, retry, options, cascade, managedNamespaceMetadata };
}

function lifecycleOf(object: KubeObject): Data {
  // Argo CD adds and removes the finalizers for delete hooks by itself.
  const isUsers = (name: string): boolean => !/^(pre|post)-delete-finalizer\./.test(name);
  return { wave: waveOf(object), finalizers: textsAt(object.metadata, 'finalizers').filter(isUsers) };
}

function applicationForm(release: Release, defaults: Data): EffectiveForm {
  const { application, address, source, values } = release;
  const { object, destination } = application;
  const sync = syncOf(release);
  const hasIgnoredSource = source.at.includes('sources') && withoutBlanks(valueAt(object, 'spec.source'));
  return {
    essential: {
      source: { ...address, ...sourceFlags(release) },
      version: release.revision,
      releaseName: release.releaseName,
      values: mergeValues(defaults, values),
      destination: { cluster: clusterKey(destination), namespace: release.namespace },
      project: application.project,
      sync: { ...sync, options: sync.options.toSorted() },
      ignoreDifferences: withoutBlanks(valueAt(object, 'spec.ignoreDifferences')),
      ...metadataConfig(application),
    },
    incidental: { values, destination: destination.server ?? destination.name, ...lifecycleOf(object) },
    dropped: [
      ...fieldsBesides(object, APPLICATION_FIELDS),
      ...fieldsBesides({ source: source.written }, SOURCE_FIELDS),
      ...(hasIgnoredSource ? ['spec.source'] : []),
    ],
  };
}

function projectForm(project: Resource & Project): EffectiveForm {
  const { object, namespaceResourceWhitelist: kinds } = project;
  const { orphanedResources: orphans, ...rest } = omit(mapAt(object, 'spec'), ...PROJECT_RIGHTS);
  const allowsAllKinds = kinds?.some(({ group, kind }) => group === '*' && kind === '*');
  const essential = {
    ...mapAt(withoutBlanks(rest), []),
    // In these two fields, an empty list or map does not mean the same as none.
    namespaceResourceWhitelist: allowsAllKinds ? undefined : kinds,
    orphanedResources: orphans ? [withoutBlanks(orphans) ?? {}] : undefined,
    ...metadataConfig(project),
  };
  const incidental = { ...rightsOf(project), ...lifecycleOf(object) };
  return { essential, incidental, dropped: fieldsBesides(object, ['spec']) };
}

/** The fields of a class beside its metadata. A namespace has none. */
function classFields(resource: Resource): Data {
  if (isSnapshotClass(resource)) {
    const { provisioner: driver, deletionPolicy, parameters } = resource;
    return { driver, deletionPolicy, parameters };
  }
  if (!isStorageClass(resource)) return {};
  return {
    ...immutableClassFields(resource.object),
    allowVolumeExpansion: resource.object.allowVolumeExpansion ?? false,
    mountOptions: withoutBlanks(resource.object.mountOptions),
    allowedTopologies: withoutBlanks(resource.object.allowedTopologies),
  };
}

/** For an Application with a chart, `release` is its release and `defaults` are the chart's. */
export function effectiveForm(resource: Resource, release?: Release, defaults?: Data): EffectiveForm {
  const { object } = resource;
  if (release) return applicationForm(release, defaults ?? knownDefaults(release));
  if (isProject(resource)) return projectForm(resource);
  if (isApplication(resource))
    return { essential: {}, incidental: mapAt(withoutBlanks(object.spec), []), dropped: [] };
  const fields = classFields(resource);
  const { labels, annotations } = userMetadata(object);
  return {
    essential: {
      ...fields,
      labels: omit(labels, POD_SECURITY),
      annotations: omit(annotations, SYNC_OPTIONS, COMPARE_OPTIONS, SYNC_WAVE),
    },
    // Classes and namespaces gain options that keep Argo CD from deleting them.
    incidental: {
      'sync-options': optionsIn(object, SYNC_OPTIONS),
      'compare-options': optionsIn(object, COMPARE_OPTIONS),
      labels: { [POD_SECURITY]: labels[POD_SECURITY] },
      ...lifecycleOf(object),
    },
    dropped: fieldsBesides(object, ['spec.finalizers', ...Object.keys(fields)]),
  };
}
