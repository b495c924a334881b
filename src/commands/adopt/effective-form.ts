import { IMPLIED_ANNOTATIONS } from '../../../charts/objects/sync-policy';
import { driverOf } from '../../../charts/drivers/lookup';
import { COMPARE_OPTIONS, SYNC_OPTIONS, SYNC_WAVE, waveOf } from '../../../core/argocd/names';
import type { Project } from '../../../core/argocd/project';
import {
  forEachScalar,
  formatPath,
  mapAt,
  mergeValues,
  sameData,
  textsAt,
  unique,
  unlessEmpty,
  valueAt,
  type Data,
} from '../../../core/data';
import { POD_SECURITY, type KubeObject } from '../../../core/kubernetes/object';
import { immutableClassFields } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/model/release';
import {
  isApplication,
  isProject,
  isSnapshotClass,
  isStorageClass,
  type ApplicationResource,
  type Resource,
} from '../../../core/model/resource';
import { clusterKey } from './cluster-facts';
import { defined, omit, withoutBlanks } from './cluster-file';
import { sourceFlags } from './extraction';
import { metadataConfig, optionsIn, userMetadata } from './metadata';

/** An object as it takes effect, so that two ways of writing one thing compare equal. */
export interface EffectiveForm {
  /** What adoption must not change. */
  readonly essential: Data;
  /** What it may change, and has to report. */
  readonly incidental: Data;
  /** The fields that neither holds. They do not reach the cluster file. */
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

/** The paths of all other fields than `known`, cut off where they become the user's own data. */
function fieldsBesides(data: Data, known: readonly string[]): string[] {
  const paths: string[] = [];
  forEachScalar(withoutBlanks(omit(data, 'apiVersion', 'kind', 'metadata', 'status')) ?? {}, (_, path) => {
    const list = path.findIndex((step) => typeof step === 'number');
    if (!known.some((field) => `${path.join('.')}.`.startsWith(`${field}.`)))
      paths.push(formatPath(path.slice(0, list === -1 ? 4 : list)));
  });
  return unique(paths);
}

/** The chart's defaults, where it is the published chart: a wrapper or a copy in Git may have others. */
export function knownDefaults(release: Release): Data {
  const { installation, valuesKey, localChart } = release;
  if (valuesKey !== undefined || localChart !== undefined || installation.fromGit) return {};
  return driverOf(release)?.chart?.defaults ?? {};
}

/** A destination with a name and a server allows either, as two entries do. */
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

/** The sync policy as Argo CD acts on it, under the names of a component's `sync`. */
export function syncOf(application: ApplicationResource): Data & { readonly options: string[] } {
  const { automated: given, retry = false, syncOptions, cascades: cascade, object } = application;
  // Argo CD looks at `allowEmpty` only when it prunes.
  const automated = given ? { ...given, allowEmpty: given.allowEmpty && given.prune } : false;
  const metadata = mapAt(object, 'spec.syncPolicy.managedNamespaceMetadata');
  const [labels, annotations] = ['labels', 'annotations'].map((key) => unlessEmpty(mapAt(metadata, key)));
  const managedNamespaceMetadata =
    application.managedNamespaceMetadata &&
    defined({ labels, annotations: sameData(annotations, IMPLIED_ANNOTATIONS) ? undefined : annotations });
  const options = unique(syncOptions).filter((option) => option !== KEEP_NAMESPACE);
  return { automated, retry, options, cascade, managedNamespaceMetadata };
}

function applicationForm(release: Release, defaults: Data): EffectiveForm {
  const { application, address, source, values } = release;
  const { object, destination } = application;
  const sync = syncOf(application);
  const isShadowed = source.at.includes('sources') && withoutBlanks(valueAt(object, 'spec.source'));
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
      ...(isShadowed ? ['spec.source'] : []),
    ],
  };
}

function lifecycleOf(object: KubeObject): Data {
  // Argo CD adds and removes the finalizers for delete hooks by itself.
  const isOwn = (name: string): boolean => !/^(pre|post)-delete-finalizer\./.test(name);
  return { wave: waveOf(object), finalizers: textsAt(object.metadata, 'finalizers').filter(isOwn) };
}

function projectForm(project: Resource & Project): EffectiveForm {
  const { object, namespaceResourceWhitelist: kinds } = project;
  const { orphanedResources: orphans, ...rest } = omit(mapAt(object, 'spec'), ...PROJECT_RIGHTS);
  const allowsAllKinds = kinds?.some(({ group, kind }) => group === '*' && kind === '*');
  const essential = {
    ...mapAt(withoutBlanks(rest), []),
    // Here an empty list or map does not mean the same as none.
    namespaceResourceWhitelist: allowsAllKinds ? undefined : kinds,
    orphanedResources: orphans ? [withoutBlanks(orphans) ?? {}] : undefined,
    ...metadataConfig(project),
  };
  const incidental = { ...rightsOf(project), ...lifecycleOf(object) };
  return { essential, incidental, dropped: fieldsBesides(object, ['spec']) };
}

/** The fields of a class beside its metadata. A namespace has none. */
function classFields(resource: Resource): Data {
  const { object } = resource;
  if (isSnapshotClass(resource))
    return {
      driver: resource.provisioner,
      deletionPolicy: resource.deletionPolicy,
      parameters: resource.parameters,
    };
  if (!isStorageClass(resource)) return {};
  return {
    ...immutableClassFields(object),
    allowVolumeExpansion: object.allowVolumeExpansion ?? false,
    mountOptions: withoutBlanks(object.mountOptions),
    allowedTopologies: withoutBlanks(object.allowedTopologies),
  };
}

/** `release` is that of an Application with a chart, and `defaults` are that chart's. */
export function effectiveForm(resource: Resource, release?: Release, defaults?: Data): EffectiveForm {
  const { object } = resource;
  if (release) return applicationForm(release, defaults ?? knownDefaults(release));
  if (isProject(resource)) return projectForm(resource);
  if (isApplication(resource))
    return { essential: {}, incidental: mapAt(withoutBlanks(object.spec), []), dropped: [] };
  const [fields, { labels, annotations }] = [classFields(resource), userMetadata(object)];
  return {
    essential: {
      ...fields,
      labels: omit(labels, POD_SECURITY),
      annotations: omit(annotations, SYNC_OPTIONS, COMPARE_OPTIONS, SYNC_WAVE),
    },
    // Classes and namespaces get options that keep Argo CD from deleting them.
    incidental: {
      'sync-options': optionsIn(object, SYNC_OPTIONS),
      'compare-options': optionsIn(object, COMPARE_OPTIONS),
      labels: { [POD_SECURITY]: labels[POD_SECURITY] },
      ...lifecycleOf(object),
    },
    dropped: fieldsBesides(object, ['spec.finalizers', ...Object.keys(fields)]),
  };
}
