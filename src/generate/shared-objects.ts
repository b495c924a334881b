import type { Data } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import type { Resource } from '../../core/model/resource';

/** Stricter than `sameData`: the keys have the same order, and no two values are taken for each other. */
function isIdentical(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Object.is(a, b);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isIdentical(item, b[index]));
  const [keys, otherKeys] = [Object.keys(a), Object.keys(b)];
  return (
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === otherKeys.length &&
    keys.every((key, index) => key === otherKeys[index] && isIdentical((a as Data)[key], (b as Data)[key]))
  );
}

/**
 * The clusters of a fleet have many objects in common. The returned function swaps an object for the identical one of
 * the previous cluster, if there is one, so that what is computed `once` for an object serves both. An object is only
 * data: its cluster, its line and its patches are in its Resource, which is never shared.
 */
export function sharingWith(
  previous: readonly Resource[],
): (target: string, object: KubeObject) => KubeObject {
  const unused = new Map(previous.map(({ target, object }) => [target, object]));
  return (target, object) => {
    const earlier = unused.get(target);
    if (!earlier || !isIdentical(earlier, object)) return object;
    // Two objects of one cluster stay two, even if they are identical.
    unused.delete(target);
    return earlier;
  };
}
