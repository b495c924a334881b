import { diffArrays } from 'diff';
import {
  canonical,
  compareText,
  forEachScalar,
  formatPath,
  isList,
  isMap,
  own,
  sameData,
  textAt,
} from './data';
import type { Path } from './data';
import { throughLast } from './text';
import { HIDDEN, isSecret } from './secrets';
import { resolvePlain } from '../src/load/yaml/scalars';

/** One line of a change. A side that lacks the field is undefined. */
export interface FieldDiff {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

const MAX_VALUE = 200;
/** Past this many edits, two texts are shown as replaced rather than compared. */
const MAX_EDITS = 2000;

/** Lists whose items have distinct names are compared by name, so that one insertion is one change. */
function byName(list: readonly unknown[]): Record<string, unknown> | undefined {
  const entries = list.map((item) => [textAt(item, 'name'), item] as const);
  const names = new Set(entries.map(([name]) => name));
  return names.has(undefined) || names.size < list.length
    ? undefined
    : (Object.fromEntries(entries) as Record<string, unknown>);
}

/** Lists the fields in which two values differ, with no secret among them. */
export class FieldComparer {
  /** `secrets` are texts that are known to be secret wherever they turn up. */
  public constructor(private readonly secrets: readonly string[] = []) {}

  public compare(before: unknown, after: unknown, path: Path = []): FieldDiff[] {
    if (sameData(before, after)) return [];
    const both = <T>(is: (value: unknown) => value is T, empty: T): [T, T] | undefined => {
      const [left, right] = [before ?? empty, after ?? empty];
      return is(left) && is(right) && !sameData(left, right) ? [left, right] : undefined;
    };
    const [maps, lists] = [both(isMap, {}), both(isList, [])];
    if (maps) {
      const keys = [...new Set(maps.flatMap((map) => Object.keys(map)))].sort(compareText);
      return keys.flatMap((key) => this.compare(own(maps[0], key), own(maps[1], key), [...path, key]));
    }
    if (lists) return this.compareLists(lists[0], lists[1], path);
    if (typeof before === 'string' && typeof after === 'string' && `${before}${after}`.includes('\n')) {
      if (this.isHidden(before, path) || this.isHidden(after, path))
        return [{ path: formatPath(path), before: HIDDEN, after: HIDDEN }];
      return this.compareItems(before.split('\n'), after.split('\n'), path);
    }
    return [{ path: formatPath(path), before: this.show(before, path), after: this.show(after, path) }];
  }

  private compareLists(before: readonly unknown[], after: readonly unknown[], path: Path): FieldDiff[] {
    const [left, right] = [byName(before), byName(after)];
    if (!left || !right) return this.compareItems(before, after, path);
    const names = [...new Set([...Object.keys(left), ...Object.keys(right)])];
    return names.flatMap((name) => {
      const [old, fresh, at] = [own(left, name), own(right, name), [...path, name]];
      return old && fresh
        ? this.compare(old, fresh, at)
        : [{ path: formatPath(at), before: this.show(old, at), after: this.show(fresh, at) }];
    });
  }

  private compareItems(before: readonly unknown[], after: readonly unknown[], path: Path): FieldDiff[] {
    const parts = diffArrays([...before], [...after], { comparator: sameData, maxEditLength: MAX_EDITS });
    if (parts === undefined)
      return [
        { path: formatPath(path), before: `${before.length} items`, after: `${after.length} other items` },
      ];
    return parts
      .filter(({ added, removed }) => added || removed)
      .flatMap(({ value, added }) =>
        value.map((item) => ({
          path: formatPath(path),
          [added ? 'after' : 'before']: this.show(item, path),
        })),
      );
  }

  private isHidden(value: unknown, path: Path): boolean {
    let isHidden = false;
    // Named lists have put the name into the path, so it is enough to look at the path's end.
    const tail = path.slice(-3);
    const root = tail.reduceRight((inner, key) => ({ [key]: inner }), value);
    forEachScalar(root, (scalar, at) => {
      isHidden ||=
        isSecret(root, at, scalar) || this.secrets.some((secret) => String(scalar).includes(secret));
    });
    return isHidden;
  }

  private show(value: unknown, path: Path): string | undefined {
    if (value === undefined) return undefined;
    if (this.isHidden(value, path)) return HIDDEN;
    const text =
      typeof value === 'string' && /^\S(.*\S)?$/.test(value) && resolvePlain(value) === value
        ? value
        : canonical(value);
    return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text;
  }
}

/** `path: old → new`, or `+ path: new`, or `- path: old`. */
export function fieldLine({ path, before, after }: FieldDiff): string {
  if (before === undefined || after === undefined)
    return `${before === undefined ? '+' : '-'} ${path}: ${before ?? after}`;
  // Of an image that only gets another tag, the name need not be said twice.
  const name = path.endsWith('image') ? throughLast(before, ':') : '';
  return `${path}: ${before} → ${after.startsWith(name) ? after.slice(name.length) : after}`;
}
