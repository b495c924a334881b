import { isList, isMap, type Data, type Path } from '../../../core/data';

export type Entry = readonly [path: Path, value: unknown];

/** A value that is judged as one. */
export interface Leaf {
  readonly path: Path;
  readonly value: unknown;
  /** Another value of the same shape, and the text by which it can be recognised in a render. */
  readonly mutant: unknown;
  readonly marker?: string;
}

/** The scalars, whole lists and empty maps. */
export function entriesIn(values: Data, prefix: Path = []): Entry[] {
  return Object.keys(values)
    .sort()
    .flatMap((key): Entry[] => {
      const value = values[key];
      return isMap(value) && Object.keys(value).length > 0
        ? entriesIn(value, [...prefix, key])
        : [[[...prefix, key], value]];
    });
}

function mark(value: unknown, text: string, number: number): unknown {
  if (typeof value === 'number' || typeof value === 'bigint') return number;
  if (typeof value === 'boolean') return !value;
  if (isList(value)) return value.length === 0 ? [text] : value.map((item) => mark(item, text, number));
  if (!isMap(value)) return `${typeof value === 'string' ? value : ''}${text}`;
  const entries = Object.entries(value).map(([key, item]) => [key, mark(item, text, number)]);
  return entries.length === 0 ? { [text]: text } : Object.fromEntries(entries);
}

/** The same values always get the same mutants, so that probes can be cached. No marker is in `baseline`. */
export function leavesOf(entries: readonly Entry[], baseline: string): Leaf[] {
  // Five digits: a valid port, and too small to be printed with an exponent.
  let number = 41_000;
  return entries.map(([path, value], index) => {
    const text = `zq${index}qz`;
    if (typeof value !== 'number' && typeof value !== 'bigint') {
      // A switch shows in no text, and an empty list or map gives no hint of what its items look like.
      const isSilent =
        typeof value === 'boolean' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
      return { path, value, mutant: mark(value, text, 40_999), marker: isSilent ? undefined : text };
    }
    do number += 1;
    while (number === value || baseline.includes(String(number)));
    return { path, value, mutant: number, marker: String(number) };
  });
}
