import { getOwn, isList, isMap, mapValues, type Data } from './data';

/*
 * A reader gives a type to a part of anybody's YAML, and never fails: a value that is absent or has another type reads
 * as empty, as it does in Go. The rules decide whether the input is valid.
 */

export type Reader<T> = (value: unknown) => T;

export const anything: Reader<unknown> = (value) => value ?? undefined;
export const text: Reader<string> = (value) => (typeof value === 'string' ? value : '');
export const flag: Reader<boolean> = (value) => value === true;
export const number: Reader<number> = (value) => (typeof value === 'object' ? 0 : Number(value) || 0);
export const map: Reader<Data> = (value) => (isMap(value) ? value : {});

/** Kubernetes reads a null in a map of strings as an empty string. */
export const textMap: Reader<Readonly<Record<string, string>>> = (value) =>
  mapValues(map(value), (item) => String((item as string | null) ?? ''));

export function list<T>(item: Reader<T>): Reader<readonly T[]> {
  return (value) => (isList(value) ? value.map(item) : []);
}

export const texts: Reader<readonly string[]> = (value) =>
  isList(value) ? value.filter((item) => typeof item === 'string') : [];

export function optional<T>(reader: Reader<T>): Reader<T | undefined> {
  return (value) => (value === undefined || value === null ? undefined : reader(value));
}

/** Reads a field with the default that the API server would fill in. */
export function or<T>(reader: Reader<T>, fallback: T): Reader<T> {
  return (value) => optional(reader)(value) ?? fallback;
}

export type Shape<F> = { readonly [K in keyof F]: F[K] extends Reader<infer T> ? T : never };

export function shape<F extends Record<string, Reader<unknown>>>(fields: F): Reader<Shape<F>> {
  const readers = Object.entries(fields);
  return (value) => {
    const data = map(value);
    const result: Record<string, unknown> = {};
    for (const [key, reader] of readers) result[key] = reader(getOwn(data, key));
    return result as Shape<F>;
  };
}

/** Parses each object once, however many rules ask. */
export function once<K extends object, T>(parse: (object: K) => T): (object: K) => T {
  const known = new WeakMap<K, T>();
  return (object) => {
    let parsed = known.get(object);
    if (parsed === undefined && !known.has(object)) known.set(object, (parsed = parse(object)));
    return parsed as T;
  };
}
