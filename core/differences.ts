import { diffArrays } from 'diff';
import {
  canonical,
  compareText,
  findPath,
  formatPath,
  getOwn,
  isList,
  isMap,
  sameData,
  textAt,
  unique,
  type Path,
} from './data';
import { isSecret, splitBareKey } from './secrets';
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

function byName(list: readonly unknown[]): Map<string | undefined, unknown> | undefined {
  const named = new Map(list.map((item) => [textAt(item, 'name'), item]));
  return named.has(undefined) || named.size < list.length ? undefined : named;
}

function itemDifferences(before: readonly unknown[], after: readonly unknown[], path: Path): Difference[] {
  const parts = diffArrays([...before], [...after], { comparator: sameData, maxEditLength: MAX_EDITS });
  if (parts === undefined)
    return [{ path, before: `${before.length} items`, after: `${after.length} other items` }];
  return parts
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ value, added }) =>
      value.map((item) => ({ path, before: added ? undefined : item, after: added ? item : undefined })),
    );
}

/** Prints values and their differences, with secrets hidden. */
export class Masker {
  /** `secrets` (in lower case) are hidden inside any value, and `possibleSecrets` only as a whole value. */
  public constructor(
    private readonly secrets: readonly string[] = [],
    private readonly possibleSecrets: ReadonlySet<string> = new Set(),
  ) {}

  /** Prints a value on one line, cut short if it is long. Its `path` shows whether it is a password. */
  public show(value: unknown, path: Path): string {
    if (this.holdsSecret(value, path)) return HIDDEN;
    const isBare = typeof value === 'string' && /^\S(.*\S)?$/.test(value) && !looksLikeOtherType(value);
    const text = isBare ? value : canonical(value);
    return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text;
  }

  /** Lists the differences for a report. Lists are compared item by item, and strings line by line. */
  public compare(before: unknown, after: unknown, path: Path = []): FieldDiff[] {
    return differences(before, after, path).flatMap((difference) => this.itemize(difference));
  }

  private itemize({ path, before, after }: Difference): FieldDiff[] {
    const shown = (difference: Difference): FieldDiff => ({
      path: formatPath(difference.path),
      ...(difference.before !== undefined && { before: this.show(difference.before, difference.path) }),
      ...(difference.after !== undefined && { after: this.show(difference.after, difference.path) }),
    });
    if (typeof before === 'string' && typeof after === 'string' && `${before}${after}`.includes('\n')) {
      if (this.holdsSecret(before, path) || this.holdsSecret(after, path))
        return [{ path: formatPath(path), before: HIDDEN, after: HIDDEN }];
      return itemDifferences(before.split('\n'), after.split('\n'), path).map(shown);
    }
    const [oldList, newList] = [before ?? [], after ?? []];
    if (!isList(oldList) || !isList(newList) || oldList.length + newList.length === 0)
      return [shown({ path, before, after })];
    // Items with distinct names are compared by name, so that one insertion is one change.
    const [left, right] = [byName(oldList), byName(newList)];
    if (!left || !right) return itemDifferences(oldList, newList, path).map(shown);
    return unique([...left.keys(), ...right.keys()]).flatMap((name = '') => {
      const item = { path: [...path, name], before: left.get(name), after: right.get(name) };
      return item.before && item.after ? this.compare(item.before, item.after, item.path) : shown(item);
    });
  }

  private holdsSecret(value: unknown, path: Path): boolean {
    // The end of the path is enough to recognize a secret, because the name of a list item has become part of the path.
    const root = path.slice(-3).reduceRight((inner, key) => ({ [key]: inner }), value);
    const secretAt = findPath(root, (scalar, at) => {
      const text = splitBareKey(at, scalar)?.value ?? String(scalar);
      const lowerCase = text.toLowerCase();
      const isKnown =
        this.possibleSecrets.has(text) || this.secrets.some((secret) => lowerCase.includes(secret));
      return isKnown || isSecret(root, at, scalar);
    });
    return secretAt !== undefined;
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
