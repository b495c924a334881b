import { isList, isMap, type Path } from '../../../core/data';
import type { ValueEntry } from './mutations';

/** A map inside a list, with some keys that the chart names and some that it does not. */
export interface MixedMap {
  readonly named: readonly ValueEntry[];
  readonly unnamed: readonly ValueEntry[];
}

/** A map with no named key is free-form, and what is below an unnamed key goes with that key. */
export function mixedMapsIn([path, value]: ValueEntry, names: ReadonlySet<string>): MixedMap[] {
  if (isList(value)) return value.flatMap((item, index) => mixedMapsIn([[...path, index], item], names));
  if (!isMap(value)) return [];
  const entriesOf = (isNamed: boolean): ValueEntry[] =>
    Object.keys(value)
      .filter((key) => names.has(key) === isNamed)
      .sort()
      .map((key) => [[...path, key], value[key]]);
  const [named, unnamed] = [entriesOf(true), entriesOf(false)];
  const below = named.flatMap((entry) => mixedMapsIn(entry, names));
  return named.length > 0 && unnamed.length > 0 ? [{ named, unnamed }, ...below] : below;
}

export function isInList(path: Path): boolean {
  return path.some((step) => typeof step === 'number');
}
