import { isList, isMap, getOwn, type Data } from './data';

/*
 * Readers give anybody's YAML a type. They never fail: what is absent or has another type reads as empty, as the Go
 * programs behind it have it. Whether input is valid is for the rules to say.
 */

export type Reader<T> = (value: unknown) => T;

export const anything: Reader<unknown> = (value) => value ?? undefined;
export const text: Reader<string> = (value) => (typeof value === 'string' ? value : '');
export const flag: Reader<boolean> = (value) => value === true;
export const number: Reader<number> = (value) => (typeof value === 'object' ? 0 : Number(value) || 0);
export const map: Reader<Data> = (value) => (isMap(value) ? value : {});

/** Kubernetes reads a null in a map of strings as an empty string. */
export const textMap: Reader<Readonly<Record<string, string>>> = (value) =>
  Object.fromEntries(
    Object.entries(map(value)).map(([key, item]) => [key, String((item as string | null) ?? '')]),
  );

export function list<T>(item: Reader<T>): Reader<readonly T[]> {
  return (value) => (isList(value) ? value.map(item) : []);
}

export const texts: Reader<readonly string[]> = (value) =>
  isList(value) ? value.filter((item) => typeof item === 'string') : [];

export function optional<T>(reader: Reader<T>): Reader<T | undefined> {
  return (value) => (value === undefined || value === null ? undefined : reader(value));
}

/** For a field that the server fills in. */
export function or<T>(reader: Reader<T>, fallback: T): Reader<T> {
  return (value) => optional(reader)(value) ?? fallback;
}

export type Shape<F> = { readonly [K in keyof F]: F[K] extends Reader<infer T> ? T : never };

export function shape<F extends Record<string, Reader<unknown>>>(fields: F): Reader<Shape<F>> {
  const readers = Object.entries(fields);
  return (value) => {
    const [given, result]: [Data, Record<string, unknown>] = [map(value), {}];
    for (const [key, reader] of readers) result[key] = reader(getOwn(given, key));
    return result as Shape<F>;
  };
}

/** Parses each object once, however many rules ask. */
export function once<K extends object, T>(parse: (object: K) => T): (object: K) => T {
  const known = new WeakMap<K, T>();
  return (object) => {
    if (!known.has(object)) known.set(object, parse(object));
    return known.get(object) as T;
  };
}
