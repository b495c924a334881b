import { isList, isMap, mapsAt, getOwn, sameData, textAt, withValue } from '../../../core/data';
import { targetOf, type KubeObject } from '../../../core/kubernetes/object';
import { RANDOM } from '../../../core/model/resource';
import { asStatefulSet, holdsVolumes } from '../../../core/kubernetes/stateful-set';

/** `value`, with what differs in another render of the same replaced by a constant. */
function withoutRandom(value: unknown, other: unknown): unknown {
  if (isList(value) && isList(other)) return value.map((item, index) => withoutRandom(item, other[index]));
  if (isMap(value) && isMap(other))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withoutRandom(item, getOwn(other, key))]),
    );
  if (sameData(value, other)) return value;
  if (typeof value !== 'string' || typeof other !== 'string') return RANDOM;
  const lines = new Set(other.split('\n'));
  return value.replace(/^.*$/gm, (line) => (lines.has(line) ? line : RANDOM));
}

const keyOf = (object: KubeObject): string => `${targetOf(object)}/${object.metadata.namespace}`;

function commonPrefix(a: string, b: string): string {
  const length = a.split('').findIndex((character, index) => character !== b[index]);
  return length === -1 ? a : a.slice(0, length);
}

/** Such as `uploads-(random)`. Digits before the difference belong to the same number. */
function steadyName(name: string, others: readonly string[]): string {
  if (others.includes(name)) return name;
  const [prefix = ''] = others.map((other) => commonPrefix(name, other)).sort((a, b) => b.length - a.length);
  return prefix.replace(/(?<!\d)\d+$/, '') + RANDOM;
}

export interface StableObject {
  readonly object: KubeObject;
  /** Whether its name, its namespace, the name of its claims or its very presence differs from render to render. */
  readonly hasUnstableIdentity?: boolean;
}

/** The objects of a release as they are in every render, from two renders that share no random text. */
export function stableObjects(first: readonly KubeObject[], second: readonly KubeObject[]): StableObject[] {
  const [firstKeys, twins] = [
    new Set(first.map(keyOf)),
    new Map(second.map((object) => [keyOf(object), object])),
  ];
  const unmatched = second.filter((object) => !firstKeys.has(keyOf(object)));
  const steady = first.map((object): StableObject => {
    const twin = twins.get(keyOf(object));
    const index = twin ? -1 : unmatched.findIndex(({ kind }) => kind === object.kind);
    const other = twin ?? (index === -1 ? object : (unmatched.splice(index, 1)[0] ?? object));
    const masked = withoutRandom(object, other) as KubeObject;
    const claims = mapsAt(masked, 'spec.volumeClaimTemplates').map((one) => textAt(one, 'metadata.name'));
    return {
      object: withValue(masked, 'metadata.name', steadyName(object.metadata.name, [other.metadata.name])),
      hasUnstableIdentity: !twin || claims.includes(RANDOM),
    };
  });
  return [...steady, ...unmatched.map((object) => ({ object, hasUnstableIdentity: true }))];
}

/** Marks what holds data and has another identity at another commit. A Job or a ConfigMap is named so on purpose. */
export function withCommitNames(
  objects: readonly StableObject[],
  other: readonly StableObject[],
): StableObject[] {
  const idOf = (object: KubeObject): string =>
    [keyOf(object), ...(asStatefulSet(object)?.claimsOf(0) ?? []).map(keyOf)].join();
  const lasting = new Set(other.map(({ object }) => idOf(object)));
  return objects.map((object) =>
    holdsVolumes(object.object) && !lasting.has(idOf(object.object))
      ? { ...object, hasUnstableIdentity: true }
      : object,
  );
}
