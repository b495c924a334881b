import type { Path } from '../../core/data';
import type { GroupKind, KubeObject } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { Resource } from '../../core/model/resource';

/** A field of an object. Without a value, it is removed. */
export interface FieldChange {
  readonly path: Path;
  readonly value?: unknown;
}

export interface Rename {
  readonly from: string;
  readonly to: string;
}

/** An Application's claims go from one namespace to another. */
export interface NamespaceMove extends Rename {
  /** Whether the referring object moves to the new namespace too. */
  readonly isMovedToo: boolean;
  /** Whether anything stays in the old namespace. */
  readonly isOldInUse: boolean;
}

/** A custom resource that refers to claims or to their namespaces, and what it needs when they move. */
export interface Referrer extends GroupKind {
  /** The fields that name a claim of its namespace, where the key is none of the usual ones. `*` is any key or item. */
  readonly claimFields?: readonly string[];
  /** What else it needs when the claim that it names at `at` is renamed. */
  afterRename?(object: KubeObject, at: Path, rename: Rename): FieldChange[];
  afterNamespaceMove?(resource: Resource, move: NamespaceMove, cluster: Cluster): FieldChange[];
}

/** Makes a list of namespaces that selects the old one select the new one. */
export function followInList(
  path: Path,
  names: readonly string[],
  { from, to, isOldInUse }: NamespaceMove,
  selects = (name: string): boolean => names.includes(name),
): FieldChange[] {
  if (!selects(from) || selects(to)) return [];
  const index = isOldInUse ? -1 : names.indexOf(from);
  return [{ path: [...path, index === -1 ? names.length : index], value: to }];
}
