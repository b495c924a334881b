import { withoutZeros } from '../argocd/live-application';
import { formatPath, sameData, valueAt, type Data, type Path } from '../data';
import { differences, Masker, type Difference } from '../differences';
import { BETA_DEFAULT_CLASS, DEFAULT_CLASS, type KubeObject } from '../kubernetes/object';
import {
  asSnapshotClass,
  asStorageClass,
  DEFAULT_SNAPSHOT_CLASS,
  immutableClassFields,
} from '../kubernetes/storage-class';
import { listed } from '../text';

/* Which fields count when an object of `dist/` (`before`) is compared with the one in a cluster (`after`). */

const DEFAULT_MARKS = [DEFAULT_CLASS, BETA_DEFAULT_CLASS, DEFAULT_SNAPSHOT_CLASS];

export function specDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  const all = differences(withoutZeros(wanted.spec), withoutZeros(live.spec), ['spec']);
  // The server drops a null.
  return all.filter(({ before, after }) => !sameData(before, after));
}

export function immutableDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  if (wanted.kind !== 'StorageClass') return [];
  return differences(immutableClassFields(wanted), immutableClassFields(live));
}

function classFields(object: KubeObject): Data {
  if (object.kind === 'StorageClass') {
    const { isDefault, deletes, ...fields } = asStorageClass(object);
    return { ...fields, default: isDefault };
  }
  const { isDefault, provisioner, ...fields } = asSnapshotClass(object);
  return { ...fields, driver: provisioner, default: isDefault };
}

/** Of the labels and annotations that `wanted` has. Those that others add are no drift. */
export function metadataDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  const { labels = {}, annotations = {} } = wanted.metadata;
  return Object.entries({ labels, annotations })
    .flatMap(([section, entries]) => Object.keys(entries).map((key) => ['metadata', section, key]))
    .flatMap((path) => differences(valueAt(wanted, path), valueAt(live, path), path));
}

export function classDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  const marks = metadataDrift(wanted, live).filter(({ path }) => !DEFAULT_MARKS.includes(String(path[2])));
  return [...differences(classFields(wanted), classFields(live)), ...marks];
}

export function describeDrift(drift: readonly Difference[]): string {
  const show = (value: unknown, path: Path): string =>
    value === undefined ? 'not set' : new Masker().show(value, path);
  const describe = ({ path, before, after }: Difference): string =>
    `${formatPath(path)} is ${show(after, path)} in the cluster and ${show(before, path)} in dist/`;
  return listed(drift.map(describe), 5, '; ');
}

/** Without the values: one that somebody typed into a live Application may be a secret under any name. */
export function driftPaths(drift: readonly Difference[]): string {
  return listed(drift.map(({ path }) => formatPath(path)));
}
