import {
  canonical,
  formatPath,
  groupBy,
  listAt,
  mapsAt,
  sameData,
  textAt,
  unique,
  valueAt,
  type Data,
  type Path,
} from '../../core/data';
import type { Cluster } from '../../core/model/cluster';
import type { Resource } from '../../core/model/resource';
import { reference, type KubeApi } from '../load/live/api';
import type { Due, ObjectChange } from './move';

/** A field that a move sets in Git for a while, such as a guard or `replicas: 0`. The move's note lists them. */
export interface Override extends Data {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly path: Path;
  readonly value: unknown;
  /** Absent if Git did not have the field. */
  readonly was?: unknown;
}

/** Empty if the field has that value already, so that the move never takes away what the user has set. */
export function override(resource: Resource, path: Path, value: unknown): Override[] {
  const { kind, namespace, name, object } = resource;
  const was = valueAt(object, path);
  return sameData(was, value) ? [] : [{ kind, namespace, name, path, value, was }];
}

/** Reads the list under a key of a move's note. */
export function overridesIn(record: Data | undefined, key = 'overrides'): Override[] {
  return mapsAt(record, [key]).filter(
    (entry): entry is Override =>
      textAt(entry, 'kind') !== undefined &&
      textAt(entry, 'name') !== undefined &&
      listAt(entry, 'path').length > 0,
  );
}

/**
 * Adds the overrides that Git still needs to those in the note. A field that the user has changed since gets a new
 * entry.
 */
export function mergeOverrides(noted: readonly Override[], lacking: readonly Override[]): Override[] {
  const keyOf = ({ kind, namespace, name, path }: Override): string =>
    canonical([kind, namespace, name, path]);
  const fresh = new Map(lacking.map((entry) => [keyOf(entry), entry]));
  return unique([...noted.map((entry) => fresh.get(keyOf(entry)) ?? entry), ...lacking], keyOf);
}

/** The object in Git that has the field. */
export function overriddenIn(desired: Cluster, { kind, namespace, name }: Override): Resource | undefined {
  return desired.ofKind(kind).find((resource) => resource.name === name && resource.namespace === namespace);
}

function hintFor({ path }: Override): string | undefined {
  if (path.includes('replicas')) return 'Most charts call this value replicaCount or replicas.';
  return path.includes('annotations')
    ? "Most charts take a claim's annotations from persistence.annotations."
    : undefined;
}

async function dueFor(
  overrides: readonly Override[],
  desired: Cluster,
  api: KubeApi,
  isWanted: boolean,
): Promise<Due | undefined> {
  const fields = overrides.flatMap((entry) => {
    const resource = overriddenIn(desired, entry);
    return resource ? { resource, entry } : [];
  });
  const differs = (object: unknown, { path, value }: Override): boolean =>
    sameData(valueAt(object, path), value) !== isWanted;
  const unedited = fields.filter(({ resource, entry }) => differs(resource.object, entry));
  const changes = [...groupBy(unedited, ({ resource }) => resource)].map(
    ([resource, group]): ObjectChange => ({
      action: 'edit',
      resource,
      fields: group.map(({ entry }) => ({ path: entry.path, value: isWanted ? entry.value : entry.was })),
      hint: hintFor(group[0].entry),
    }),
  );
  if (changes.length > 0) return { needs: 'edit', changes };
  for (const { resource, entry } of fields) {
    const live = await api.get(reference(resource.object, resource.name, resource.namespace));
    if (!differs(live, entry)) continue;
    const field = `${formatPath(entry.path)}: ${String(entry.value)}`;
    const state = isWanted ? `does not have ${field} yet` : `still has ${field}`;
    return { needs: 'merge', because: `In the cluster, ${resource.target} ${state}.` };
  }
  return undefined;
}

/** The edit, and then the merge, that sets the fields. Undefined once the cluster shows them all. */
export function setOverrides(
  overrides: readonly Override[],
  desired: Cluster,
  api: KubeApi,
): Promise<Due | undefined> {
  return dueFor(overrides, desired, api, true);
}

/** The edit, and then the merge, that puts the fields back. One that the user has changed since is left alone. */
export function undoOverrides(
  overrides: readonly Override[],
  desired: Cluster,
  api: KubeApi,
): Promise<Due | undefined> {
  return dueFor(overrides, desired, api, false);
}
