import { driverOf } from '../../../charts/drivers/lookup';
import { asApplication } from '../../../core/argocd/application';
import { COMPARE_OPTIONS, SYNC_OPTIONS, SYNC_WAVE } from '../../../core/argocd/names';
import {
  forEachScalar,
  formatPath,
  listAt,
  mapAt,
  mergeValues,
  textAt,
  textsAt,
  unique,
  valueAt,
  withValue,
  type Data,
} from '../../../core/data';
import { POD_SECURITY, type KubeObject } from '../../../core/kubernetes/object';
import { immutableClassFields, parametersOf, provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/release';
import { omit, optionsIn, userMetadata } from './metadata';
import { clusterKey } from './placement';
import { withoutBlanks } from './props';
import { effectivePolicy, isCascading } from './sync';

/** An object as it takes effect, so that two ways of writing one thing compare equal. */
export interface View {
  /** What adoption must not change. */
  readonly essential: Data;
  /** What it may change, and has to report. */
  readonly incidental: Data;
  /** The fields that neither holds. They do not reach the cluster file. */
  readonly unread: readonly string[];
}

export const SOURCE_FLAGS = ['skipCrds', 'skipTests', 'skipSchemaValidation', 'passCredentials'];
export const PROJECT_LISTS = ['sourceRepos', 'destinations', 'clusterResourceWhitelist'];

const below = (parent: string, keys: string): string[] => keys.split(' ').map((key) => `${parent}.${key}`);
const HEAD = ['apiVersion', 'kind', 'metadata', 'status'];
const APPLICATION_FIELDS = [
  ...below('spec', 'project source sources ignoreDifferences'),
  ...below('spec.destination', 'name server namespace'),
  ...below(
    'spec.syncPolicy',
    'syncOptions managedNamespaceMetadata.labels managedNamespaceMetadata.annotations',
  ),
  ...below('spec.syncPolicy.automated', 'enabled prune selfHeal allowEmpty'),
  ...below('spec.syncPolicy.retry', 'limit refresh backoff.duration backoff.factor backoff.maxDuration'),
];
const SOURCE_FIELDS = [
  ...'repoURL chart path targetRevision ref'.split(' '),
  ...below('helm', 'releaseName namespace values valuesObject valueFiles ignoreMissingValueFiles parameters'),
  ...below('helm', SOURCE_FLAGS.join(' ')),
];

/** The paths of what is left without `read`, cut off where they become the user's own data. */
function unreadIn(data: Data, read: readonly string[], base: readonly string[] = []): string[] {
  const rest = read.reduce(
    (left, path) => (valueAt(left, path) === undefined ? left : withValue(left, path, undefined)),
    data,
  );
  const paths: string[] = [];
  forEachScalar(withoutBlanks(rest) ?? {}, (_, path) => {
    const list = path.findIndex((step) => typeof step === 'number');
    paths.push(formatPath([...base, ...path.slice(0, list === -1 ? 4 : list)]));
  });
  return unique(paths);
}

/** The chart's defaults, where it is the published chart: a wrapper or a copy in Git may have others. */
export function knownDefaults(release: Release): Data {
  const { installation, valuesKey, localChart } = release;
  if (valuesKey !== undefined || localChart !== undefined || installation.fromGit) return {};
  return driverOf(release)?.chart?.defaults ?? {};
}

function applicationView(object: KubeObject, release: Release): View {
  const { address, source, values } = release;
  const policy = effectivePolicy(object);
  const annotations = userMetadata(object, 'annotations');
  const destination = asApplication(object).destination;
  const flags = Object.fromEntries(SOURCE_FLAGS.map((key) => [key, valueAt(source, ['helm', key]) ?? false]));
  const isShadowed =
    listAt(object, 'spec.sources').length > 0 && withoutBlanks(valueAt(object, 'spec.source'));
  return {
    essential: {
      source: { ...address, ...flags },
      version: release.revision,
      releaseName: release.releaseName,
      values: mergeValues(knownDefaults(release), values),
      destination: { cluster: clusterKey(destination), namespace: release.namespace },
      project: textAt(object, 'spec.project') || 'default',
      sync: { ...policy, options: policy.options.toSorted(), cascade: isCascading(object) },
      ignoreDifferences: withoutBlanks(valueAt(object, 'spec.ignoreDifferences')),
      labels: userMetadata(object, 'labels'),
      annotations: omit(annotations, SYNC_WAVE),
    },
    incidental: {
      values,
      destination: destination.server ?? destination.name,
      wave: Number(annotations[SYNC_WAVE] ?? 0),
      // Argo CD adds and removes those for delete hooks by itself.
      finalizers: textsAt(object, 'metadata.finalizers').filter(
        (name) => !/^(pre|post)-delete-finalizer\./.test(name),
      ),
    },
    unread: [
      ...unreadIn(object, [...HEAD, ...APPLICATION_FIELDS]),
      ...unreadIn(source.written, SOURCE_FIELDS, ['source']),
      ...(isShadowed ? ['spec.source'] : []),
    ],
  };
}

/** Classes and namespaces get options that keep Argo CD from deleting them. */
function keptView(object: KubeObject, essential: Data, read: readonly string[]): View {
  const [labels, annotations] = [userMetadata(object, 'labels'), userMetadata(object, 'annotations')];
  return {
    essential: {
      ...essential,
      labels: omit(labels, POD_SECURITY),
      annotations: omit(annotations, SYNC_OPTIONS, COMPARE_OPTIONS, SYNC_WAVE),
    },
    incidental: {
      'sync-options': optionsIn(annotations, SYNC_OPTIONS),
      'compare-options': optionsIn(annotations, COMPARE_OPTIONS),
      wave: Number(annotations[SYNC_WAVE] ?? 0),
      labels: { [POD_SECURITY]: labels[POD_SECURITY] },
      finalizers: textsAt(object, 'metadata.finalizers'),
    },
    unread: unreadIn(object, [...HEAD, ...read, ...Object.keys(essential)]),
  };
}

/** An entry with a name and a server allows either, as two entries do. */
export function projectList(project: KubeObject, key: string): unknown[] {
  return listAt(project, ['spec', key]).flatMap((entry) => {
    const { name, server, ...rest } = mapAt(withoutBlanks(entry), []);
    if (key !== 'destinations' || !name || !server) return [withoutBlanks(entry)];
    return [
      { name, ...rest },
      { server, ...rest },
    ];
  });
}

function projectView(object: KubeObject): View {
  const spec = mapAt(object, 'spec');
  const annotations = userMetadata(object, 'annotations');
  const allowsAllKinds = listAt(spec, 'namespaceResourceWhitelist').some(
    (entry) => textAt(entry, 'group') === '*' && textAt(entry, 'kind') === '*',
  );
  const {
    namespaceResourceWhitelist: kinds,
    orphanedResources: orphans,
    ...rest
  } = omit(spec, ...PROJECT_LISTS);
  return {
    essential: {
      ...mapAt(withoutBlanks(rest), []),
      // Here an empty list or map does not mean the same as none.
      namespaceResourceWhitelist: allowsAllKinds ? undefined : (kinds ?? undefined),
      orphanedResources: orphans ? [withoutBlanks(orphans) ?? {}] : undefined,
      labels: userMetadata(object, 'labels'),
      annotations: omit(annotations, SYNC_WAVE),
    },
    incidental: {
      ...Object.fromEntries(PROJECT_LISTS.map((key) => [key, projectList(object, key)])),
      wave: Number(annotations[SYNC_WAVE] ?? 0),
      finalizers: textsAt(object, 'metadata.finalizers'),
    },
    unread: unreadIn(object, [...HEAD, 'spec']),
  };
}

/** `release` is that of an Application with a chart. */
export function viewOf(object: KubeObject, release?: Release): View {
  if (release) return applicationView(object, release);
  switch (object.kind) {
    case 'StorageClass': {
      const mutable = {
        allowVolumeExpansion: object.allowVolumeExpansion ?? false,
        mountOptions: withoutBlanks(object.mountOptions),
        allowedTopologies: withoutBlanks(object.allowedTopologies),
      };
      return keptView(object, { ...immutableClassFields(object), ...mutable }, []);
    }
    case 'VolumeSnapshotClass': {
      const { deletionPolicy } = object;
      return keptView(
        object,
        { driver: provisionerOf(object), deletionPolicy, parameters: parametersOf(object) },
        [],
      );
    }
    case 'Namespace':
      return keptView(object, {}, ['spec.finalizers']);
    case 'AppProject':
      return projectView(object);
    default:
      return { essential: {}, incidental: mapAt(withoutBlanks(object.spec), []), unread: [] };
  }
}
