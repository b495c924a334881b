import {
  groupBy,
  isList,
  isMap,
  mapAt,
  mapValues,
  sortedEntries,
  type Data,
  type Path,
} from '../../../core/data';

/* The values of a release, taken apart and changed for the search for dead values. */

export type ValueEntry = readonly [path: Path, value: unknown];

/** A value that is tried as a whole: a scalar, a list or an empty map. */
export interface Leaf {
  readonly path: Path;
  readonly value: unknown;
  /** `mutant` is another value of the same shape. If a render contains `marker`, the chart has printed the mutant. */
  readonly mutant: unknown;
  readonly marker?: string;
}

export function entriesIn(values: Data, prefix: Path = []): ValueEntry[] {
  return sortedEntries(values).flatMap(([key, value]): ValueEntry[] => {
    const path = [...prefix, key];
    return isMap(value) && Object.keys(value).length > 0 ? entriesIn(value, path) : [[path, value]];
  });
}

function mark(value: unknown, text: string, number: number): unknown {
  if (typeof value === 'number' || typeof value === 'bigint') return number;
  if (typeof value === 'boolean') return !value;
  if (isList(value)) return value.length === 0 ? [text] : value.map((item) => mark(item, text, number));
  if (!isMap(value)) return `${typeof value === 'string' ? value : ''}${text}`;
  return Object.keys(value).length === 0
    ? { [text]: text }
    : mapValues(value, (item) => mark(item, text, number));
}

/** Gives each entry a mutant whose marker is not in `baseline`. Nothing is random, so renders can be cached. */
export function leavesOf(entries: readonly ValueEntry[], baseline: string): Leaf[] {
  // A number with five digits is a valid port, and is too small to be printed with an exponent.
  let number = 41_000;
  const usedMarkers = markersIn(baseline);
  return entries.map(([path, value], index) => {
    const text = `zq${index}qz`;
    if (typeof value !== 'number' && typeof value !== 'bigint') {
      // A boolean cannot carry a marker, and an empty list or map gives no hint of what its items look like.
      const isSilent =
        typeof value === 'boolean' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
      return { path, value, mutant: mark(value, text, 40_999), marker: isSilent ? undefined : text };
    }
    do number += 1;
    while (number === value || usedMarkers.has(String(number)));
    return { path, value, mutant: number, marker: String(number) };
  });
}

/** Every part of a string that may be a marker. The marker of a number may stand among other digits. */
export function markersIn(text: string): Set<string> {
  const matches = [...text.matchAll(/zq\d+qz/g), ...text.matchAll(/(?=([4-9]\d{4}))/g)];
  return new Set(matches.map(([whole, digits]) => digits ?? whole));
}

/** Sets many values in one pass. Undefined removes a value, and also the maps that become empty, as a person would. */
export function withAll(root: Data, changes: readonly ValueEntry[]): Data {
  const apply = (value: unknown, inside: readonly ValueEntry[], depth: number): unknown => {
    const whole = inside.find(([path]) => path.length === depth);
    if (whole) return whole[1];
    const byKey = groupBy(inside, ([path]) => String(path[depth]));
    const changed = (key: string, item: unknown): unknown =>
      byKey.has(key) ? apply(item, byKey.get(key) ?? [], depth + 1) : item;
    if (isList(value))
      return value.map((item, index) => changed(String(index), item) ?? (item === null ? null : {}));
    const entries = Object.entries(mapAt(value, []))
      .map(([key, item]) => [key, changed(key, item)] as const)
      .filter(([, item]) => item !== undefined);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return mapAt(apply(root, changes, 0), []);
}

/** A map inside a list, in which the chart refers to some keys (`named`) and not to others (`unnamed`). */
type MixedMap = Record<'named' | 'unnamed', readonly ValueEntry[]>;

/** The mixed maps in a value. A map without any named key is free-form, and nothing below an unnamed key is searched. */
export function mixedMapsIn([path, value]: ValueEntry, names: ReadonlySet<string>): MixedMap[] {
  if (isList(value)) return value.flatMap((item, index) => mixedMapsIn([[...path, index], item], names));
  if (!isMap(value)) return [];
  const entries = sortedEntries(value).map(([key, item]): ValueEntry => [[...path, key], item]);
  const named = entries.filter(([at]) => names.has(String(at.at(-1))));
  const unnamed = entries.filter((entry) => !named.includes(entry));
  const below = named.flatMap((entry) => mixedMapsIn(entry, names));
  return named.length > 0 && unnamed.length > 0 ? [{ named, unnamed }, ...below] : below;
}
