import { canonical, formatPath, isList, isMap, own, sameData, unique, type Path } from '../../../core/data';
import { HIDDEN, mayBeSecret } from '../../../core/secrets';

export interface Difference {
  readonly path: Path;
  readonly before: unknown;
  readonly after: unknown;
}

/** Maps are compared key by key, and lists whole. Unlike in `sameData`, a null is not the same as nothing. */
export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  const [left, right] = [before === undefined ? {} : before, after === undefined ? {} : after];
  if (isMap(left) && isMap(right)) {
    const keys = unique([...Object.keys(left), ...Object.keys(right)]);
    if (keys.length > 0)
      return keys.flatMap((key) => differences(own(left, key), own(right, key), [...path, key]));
  }
  const isSame = (before === undefined) === (after === undefined) && sameData(before, after);
  return isSame ? [] : [{ path, before, after }];
}

export function lacking(items: unknown, others: unknown): unknown[] {
  const known = isList(others) ? others.map(canonical) : [];
  return isList(items) ? items.filter((item) => !known.includes(canonical(item))) : [];
}

function shown(value: unknown): string {
  const text = typeof value === 'string' && /^\S+$/.test(value) ? value : canonical(value);
  if (mayBeSecret(text)) return HIDDEN;
  return text.length > 120 ? `${text.slice(0, 120)}…` : text;
}

/** Such as `sync-options gains Prune=false`. Empty for a list that has only changed its order. */
export function describe({ path, before, after }: Difference): string {
  const name = formatPath(path);
  if (isList(before) && isList(after)) {
    const parts = Object.entries({ gains: lacking(after, before), loses: lacking(before, after) })
      .filter(([, items]) => items.length > 0)
      .map(([verb, items]) => `${verb} ${items.map(shown).join(', ')}`);
    return parts.length > 0 ? `${name} ${parts.join(' and ')}` : '';
  }
  if (after === undefined) return `${name} is lost`;
  return `${name} goes from ${before === undefined ? 'unset' : shown(before)} to ${shown(after)}`;
}
