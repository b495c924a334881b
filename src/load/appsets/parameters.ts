import {
  forEachScalar,
  getOwn,
  isList,
  isMap,
  mapScalars,
  put,
  sortedEntries,
  type Data,
} from '../../../core/data';
import type { StringMap } from '../../../core/kubernetes/object';
import { goFloat } from '../yaml/nodes';

/** What a generator gives for one Application. */
export type Params = Record<string, unknown>;

const stringMaps = new WeakSet<object>();

/** A copy that Go holds as `map[string]string`, where `index` gives empty text for a missing key and `hasKey` fails. */
export function asStringMap(map: StringMap): StringMap {
  const copy = { ...map };
  stringMaps.add(copy);
  return copy;
}

export const isStringMap = (value: unknown): value is StringMap => isMap(value) && stringMaps.has(value);

/** A copy in which every number is a float, as when Go reads JSON. */
export function withFloats(value: unknown): unknown {
  return mapScalars(value, (scalar) => (typeof scalar === 'bigint' ? Number(scalar) : scalar));
}

/** A value as Go prints it with `%v`. */
export function printed(value: unknown): string {
  if (value === null) return '<nil>';
  if (isList(value)) return `[${value.map(printed).join(' ')}]`;
  if (isMap(value)) {
    const entries = sortedEntries(value).map(([key, item]) => `${key}:${printed(item)}`);
    return `map[${entries.join(' ')}]`;
  }
  if (typeof value === 'number') return goFloat(value);
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Each scalar as text, under its path with dots. */
export function flattened(data: Data): Record<string, string> {
  const flat: Record<string, string> = {};
  forEachScalar(data, (scalar, path) => put(flat, path.join('.'), printed(scalar)));
  return flat;
}

/**
 * Changes `lower` in place, as the controller does. So a map that the rows of a matrix share changes for all of them
 * when a merge overrides it in one.
 */
export function override(lower: Params, upper: Data): Params {
  for (const [key, value] of Object.entries(upper)) {
    const below = getOwn(lower, key);
    if (isMap(below) && isMap(value) && Object.keys(below).length > 0) override(below, value);
    else put(lower, key, value);
  }
  return lower;
}

/** Makes a valid name of any text, as the controller's `normalize` function does. */
export function normalized(name: string): string {
  const safe = name.toLowerCase().replace(/[^-a-z0-9.]/gu, '-');
  return /[a-z0-9](?:.*[a-z0-9])?/.exec(safe.slice(0, 253))?.[0] ?? '';
}
