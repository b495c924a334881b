import {
  canonical,
  formatPath,
  isList,
  isMap,
  mapAt,
  own,
  sameData,
  textAt,
  unique,
  valueAt,
  type Data,
  type Path,
} from '../../../core/data';
import {
  annotationOf,
  BETA_DEFAULT_CLASS,
  DEFAULT_CLASS,
  isDefaultClass,
  type KubeObject,
} from '../../../core/kubernetes/object';
import { immutableClassFields, parametersOf, provisionerOf } from '../../../core/kubernetes/storage-class';
import { findSecrets, HIDDEN, isSecret } from '../../../core/secrets';

export interface Difference {
  readonly path: Path;
  readonly wanted: unknown;
  readonly live: unknown;
}

const DEFAULT_SNAPSHOT_CLASS = 'snapshot.storage.kubernetes.io/is-default-class';
const SHOWN = 5;

export function differences(wanted: unknown, live: unknown, path: Path = []): Difference[] {
  if (sameData(wanted, live)) return [];
  if (!isMap(wanted) || !isMap(live)) return [{ path, wanted, live }];
  const keys = unique([...Object.keys(wanted), ...Object.keys(live)]);
  return keys.flatMap((key) => differences(own(wanted, key), own(live, key), [...path, key]));
}

/** Argo CD drops `false`, `0` and what is empty when it writes a spec back. Within Helm values they count. */
export function withoutZeros(value: unknown): unknown {
  if (isList(value)) return value.length > 0 ? value.map(withoutZeros) : undefined;
  if (!isMap(value)) return value || undefined;
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
    // An empty `automated` is what turns automated sync on.
    const kept =
      key === 'valuesObject' ? item : (withoutZeros(item) ?? (key === 'automated' && item ? {} : undefined));
    return kept === undefined ? [] : [[key, kept]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function specDifferences(wanted: KubeObject, live: KubeObject): Difference[] {
  return differences(withoutZeros(wanted.spec), withoutZeros(live.spec), ['spec']);
}

export function isClass({ kind }: KubeObject): boolean {
  return kind === 'StorageClass' || kind === 'VolumeSnapshotClass';
}

export function immutableDifferences(wanted: KubeObject, live: KubeObject): Difference[] {
  return wanted.kind === 'StorageClass'
    ? differences(immutableClassFields(wanted), immutableClassFields(live))
    : [];
}

function classFields(object: KubeObject): Data {
  if (object.kind !== 'StorageClass') {
    return {
      driver: provisionerOf(object),
      parameters: parametersOf(object),
      deletionPolicy: textAt(object, 'deletionPolicy'),
      default: annotationOf(object, DEFAULT_SNAPSHOT_CLASS) === 'true',
    };
  }
  return {
    ...immutableClassFields(object),
    allowVolumeExpansion: object.allowVolumeExpansion === true,
    mountOptions: object.mountOptions ?? [],
    allowedTopologies: object.allowedTopologies ?? [],
    default: isDefaultClass(object),
  };
}

/** Labels and annotations that others add are no drift. */
export function classDifferences(wanted: KubeObject, live: KubeObject): Difference[] {
  const declared = ['labels', 'annotations'].flatMap((section) =>
    Object.keys(mapAt(wanted.metadata, section))
      .filter((key) => ![DEFAULT_CLASS, BETA_DEFAULT_CLASS, DEFAULT_SNAPSHOT_CLASS].includes(key))
      .map((key) => ['metadata', section, key]),
  );
  return [
    ...differences(classFields(wanted), classFields(live)),
    ...declared.flatMap((path) => differences(valueAt(wanted, path), valueAt(live, path), path)),
  ];
}

function show(value: unknown, path: Path): string {
  if (value === undefined) return 'not set';
  if (isSecret(undefined, path, value) || findSecrets(value).length > 0) return HIDDEN;
  const text = canonical(value);
  return text.length > 100 ? `${text.slice(0, 99)}…` : text;
}

/** `a, b and 3 more`. */
export function some(items: readonly string[], separator = ', '): string {
  const rest = items.length - SHOWN;
  return items.slice(0, SHOWN).join(separator) + (rest > 0 ? ` and ${rest} more` : '');
}

export function describeDifferences(all: readonly Difference[]): string {
  const describe = ({ path, wanted, live }: Difference): string =>
    `${formatPath(path)} is ${show(live, path)} in the cluster and ${show(wanted, path)} in dist/`;
  return some(all.map(describe), '; ');
}

/** Without the values: one that somebody typed into a live Application may be a secret under any name. */
export function namePaths(all: readonly Difference[]): string {
  return some(all.map(({ path }) => formatPath(path)));
}
