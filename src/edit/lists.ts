import * as YAML from 'yaml';
import { listAt, sameData, valueAt, withValue, type Path } from '../../core/data';
import { unlessInputError } from '../../core/errors';
import { follow, toData } from '../load/yaml/nodes';
import { parseMap } from '../load/yaml/parse';
import { inFlow, parse, spliced } from './yaml';

/** Items for the end of a list in a YAML document. The list and the keys that lead to it may be missing. */
export interface ListExtension {
  readonly path: Path;
  readonly items: readonly unknown[];
}

const dataOf = (text: string): unknown => toData(parseMap(text));

/** The value of a YAML anchor is not edited, since other aliases may use it. The alias gets a value of its own instead. */
function withList(text: string, path: Path, list: readonly unknown[]): string {
  const data = dataOf(text);
  const present = listAt(data, path);
  if (sameData(present, list)) return text;
  const document = parse(text);
  const set = (at: Path, value: unknown): string =>
    spliced(text, [{ file: '', path: at, action: 'set', value }], { hasShortItems: true });
  for (let depth = 1; depth <= path.length; depth += 1) {
    const at = path.slice(0, depth);
    const node = document.getIn(at, true);
    const wanted = valueAt(withValue(data, path, list), at);
    if (YAML.isAlias(node) && node.range && depth < path.length) {
      const key = String(path[depth]);
      const own = inFlow({ [key]: valueAt(wanted, [key]) }).slice(2, -2);
      return `${text.slice(0, node.range[0])}{ <<: *${node.source}, ${own} }${text.slice(node.range[1])}`;
    }
    const isMergedIn = node === undefined && valueAt(data, at) !== undefined;
    if (YAML.isAlias(node) || isMergedIn) return set(at, wanted);
  }
  if (!sameData(present, list.slice(0, present.length))) return set(path, list);
  return spliced(text, [{ file: '', path, action: 'append', value: list.slice(present.length) }], {
    hasShortItems: true,
  });
}

/** Undefined if any other value would change too. */
function withAll(text: string, extensions: readonly ListExtension[]): string | undefined {
  const data = dataOf(text);
  const lists = extensions.map(({ path, items }) => ({ path, list: [...listAt(data, path), ...items] }));
  const expected = lists.reduce((result, { path, list }) => withValue(result, path, list), data);
  return unlessInputError(() => {
    const after = lists.reduce((result, { path, list }) => withList(result, path, list), text);
    return sameData(dataOf(after), expected) ? after : undefined;
  });
}

/**
 * Extends lists in one document, each at most once, and keeps every other character. It leaves out an extension that
 * would reach other places through an anchor, unless those places get the same items.
 */
export function extendLists<T extends ListExtension>(
  original: string,
  extensions: readonly T[],
): { readonly text: string; readonly made: readonly T[] } {
  const before = original.replace(/^\ufeff/, '');
  const root = parseMap(before);
  // An anchor comes before its aliases, so these may get their items through it.
  const inOrder = extensions.toSorted((a, b) => keyOffset(a) - keyOffset(b));
  function keyOffset({ path }: T): number {
    return Math.max(...path.map((_, index) => follow(root, path.slice(0, index + 1)).offset));
  }
  let made = inOrder;
  let text = withAll(before, made);
  if (text === undefined) {
    made = inOrder.reduce<T[]>(
      (kept, next) => (withAll(before, [...kept, next]) ? [...kept, next] : kept),
      [],
    );
    text = withAll(before, made) ?? before;
  }
  return { text: original.slice(0, original.length - before.length) + text, made };
}
