import { diffArrays } from 'diff';
import {
  canonical,
  compareText,
  formatPath,
  getOwn,
  isList,
  isMap,
  sameData,
  textAt,
  unique,
  valueAt,
  type Path,
} from './data';
import { mask, maskKey, type MaskOptions } from './masking';
import { FIELD, placeAt, placeIn, type Place } from './place';
import { HIDDEN, throughLast } from './text';
import { toYaml } from './yaml-text';

/** A field in which two values differ. The side that lacks the field is undefined. */
export interface Difference {
  readonly path: Path;
  readonly before: unknown;
  readonly after: unknown;
}

/** A difference as text that is safe to print. */
export interface FieldDiff {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

const MAX_VALUE = 200;
/** Past this many edits, two lists are shown as replaced rather than compared. */
const MAX_EDITS = 2000;

/** Compares maps key by key, and lists as a whole. A null differs from an absent key, as in Helm it removes a default. */
export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  if (before === after) return [];
  const [left = {}, right = {}] = [before, after];
  if (isMap(left) && isMap(right)) {
    const keys = Object.keys({ ...left, ...right }).sort(compareText);
    if (keys.length > 0)
      return keys.flatMap((key) => differences(getOwn(left, key), getOwn(right, key), [...path, key]));
  }
  const isSame = before !== undefined && after !== undefined && sameData(before, after);
  return isSame ? [] : [{ path, before, after }];
}

/** The position of each item by its name, if all items have distinct names. */
function byName(list: readonly unknown[]): Map<string | undefined, number> | undefined {
  const named = new Map(list.map((item, index) => [textAt(item, 'name'), index]));
  return named.has(undefined) || named.size < list.length ? undefined : named;
}

/** A value on one side of a change, and its place there. */
interface Side {
  readonly value: unknown;
  readonly place: Place;
}

const ABSENT: Side = { value: undefined, place: FIELD };

const below = ({ value, place }: Side, step: string | number): Side => ({
  value: valueAt(value, [step]),
  place: placeIn(value, place, step),
});

/** Prints a masked value on one line, cut short if it is long. */
function printed(masked: unknown): string {
  if (typeof masked === 'string' && masked.includes(HIDDEN) && masked.replaceAll(HIDDEN, '').trim() === '')
    return HIDDEN;
  const isBare = typeof masked === 'string' && /^\S(.*\S)?$/.test(masked) && !looksLikeOtherType(masked);
  const text = isBare ? masked : canonical(masked);
  return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text;
}

const itemsOf = (value: unknown): readonly unknown[] =>
  typeof value === 'string' ? value.split('\n') : isList(value) ? value : [];

const printedPath = (path: Path): string =>
  formatPath(path.map((step) => (typeof step === 'string' ? maskKey(step) : step)));

/** Prints values and their differences. It shows only what is evidently harmless. */
export class Masker {
  public constructor(private readonly options: MaskOptions = {}) {}

  /** Prints the value of the field at `path` on one line. */
  public show(value: unknown, path: Path): string {
    return printed(mask(value, placeAt(undefined, path), this.options));
  }

  /**
   * Lists the differences for a report. Lists are compared item by item, and strings line by line.
   * To compare one field of an object, give its `path` and the `object`.
   */
  public compare(before: unknown, after: unknown, path: Path = [], object?: unknown): FieldDiff[] {
    const place = placeAt(object, path);
    return this.compareSides({ value: before, place }, { value: after, place }, path);
  }

  private compareSides(before: Side, after: Side, path: Path): FieldDiff[] {
    return differences(before.value, after.value).flatMap((difference) =>
      this.itemize(difference.path.reduce(below, before), difference.path.reduce(below, after), [
        ...path,
        ...difference.path,
      ]),
    );
  }

  private itemize(before: Side, after: Side, path: Path): FieldDiff[] {
    const [oldValue, newValue] = [before.value, after.value];
    if (
      typeof oldValue === 'string' &&
      typeof newValue === 'string' &&
      `${oldValue}${newValue}`.includes('\n')
    )
      return this.changedItems(before, after, path);
    const [oldList, newList] = [oldValue ?? [], newValue ?? []];
    if (!isList(oldList) || !isList(newList) || oldList.length + newList.length === 0)
      return [this.whole(before, after, path)];
    // Items with distinct names are compared by name, so that one insertion is one change.
    const [left, right] = [byName(oldList), byName(newList)];
    if (!left || !right) return this.changedItems(before, after, path);
    return unique([...left.keys(), ...right.keys()]).flatMap((name = '') => {
      const [oldIndex, newIndex] = [left.get(name), right.get(name)];
      const oldItem = oldIndex === undefined ? ABSENT : below(before, oldIndex);
      const newItem = newIndex === undefined ? ABSENT : below(after, newIndex);
      return oldItem === ABSENT || newItem === ABSENT
        ? this.whole(oldItem, newItem, [...path, name])
        : this.compareSides(oldItem, newItem, [...path, name]);
    });
  }

  private masked({ value, place }: Side): unknown {
    return mask(value, place, this.options);
  }

  private whole(before: Side, after: Side, path: Path): FieldDiff {
    return {
      path: printedPath(path),
      ...(before.value !== undefined && { before: printed(this.masked(before)) }),
      ...(after.value !== undefined && { after: printed(this.masked(after)) }),
    };
  }

  /** The items or lines that are removed and added. They are masked together, because one may name the next. */
  private changedItems(before: Side, after: Side, path: Path): FieldDiff[] {
    const [oldItems, newItems] = [itemsOf(before.value), itemsOf(after.value)];
    const parts = diffArrays([...oldItems], [...newItems], {
      comparator: sameData,
      maxEditLength: MAX_EDITS,
    });
    const field = { path: printedPath(path) };
    if (parts === undefined)
      return [{ ...field, before: `${oldItems.length} items`, after: `${newItems.length} other items` }];
    const [oldShown, newShown] = [[...itemsOf(this.masked(before))], [...itemsOf(this.masked(after))]];
    return parts.flatMap(({ count, added, removed }): FieldDiff[] => {
      const olds = oldShown.splice(0, added ? 0 : count);
      const news = newShown.splice(0, removed ? 0 : count);
      if (added) return news.map((item) => ({ ...field, after: printed(item) }));
      return removed ? olds.map((item) => ({ ...field, before: printed(item) })) : [];
    });
  }
}

/** Whether a string, such as "true" or "1.30", must keep its quotes so that a change of type shows. */
function looksLikeOtherType(text: string): boolean {
  return /^[-+.~\w]{1,40}$/.test(text) && toYaml(text).trimEnd() !== text;
}

/** `path: old → new`, or `+ path: new`, or `- path: old`. */
export function fieldLine({ path, before, after }: FieldDiff): string {
  if (before === undefined || after === undefined)
    return `${before === undefined ? '+' : '-'} ${path}: ${before ?? after}`;
  // If only the tag of an image changes, its name is printed once.
  const name = path.endsWith('image') ? throughLast(before, ':') : '';
  return `${path}: ${before} → ${after.startsWith(name) ? after.slice(name.length) : after}`;
}
