import { HIDDEN, splitJoinedKey } from './text';

/** A map as YAML holds it. Any key may occur in it, even `__proto__` and `constructor`. */
export type Data = Readonly<Record<string, unknown>>;

/** Where a value sits: map keys and list positions. */
export type Path = readonly (string | number)[];

/** A path, or its short form with dots, such as `spec.replicas`, if no key holds a dot. */
export type PathLike = Path | string;

export function isMap(value: unknown): value is Data {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // A map from another VM context has another Object.prototype, and counts too.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

export function put(map: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== '__proto__') map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Reads a key, and never an inherited property such as `constructor`. */
export function getOwn<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map !== undefined && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** The keys that a JSON pointer names. The index of a list stays a string. */
export function pointerSteps(pointer: string): string[] {
  const steps = pointer.split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Dotted paths are split once: the code has few of them, and reads them millions of times. */
const splitPaths = new Map<string, Path>();

export function toPath(path: PathLike): Path {
  if (typeof path !== 'string') return path;
  let steps = splitPaths.get(path);
  if (steps === undefined) splitPaths.set(path, (steps = path.split('.')));
  return steps;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, index) => path[index] === step);
}

export function valueAt(root: unknown, path: PathLike): unknown {
  let value = root;
  for (const step of toPath(path)) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Data)[step];
  }
  return value;
}

export function textAt(root: unknown, path: PathLike): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function mapAt(root: unknown, path: PathLike): Data {
  const value = valueAt(root, path);
  return isMap(value) ? value : {};
}

export function listAt(root: unknown, path: PathLike): readonly unknown[] {
  const value = valueAt(root, path);
  return isList(value) ? value : [];
}

export function mapsAt(root: unknown, path: PathLike): Data[] {
  return listAt(root, path).filter(isMap);
}

export function textsAt(root: unknown, path: PathLike): string[] {
  return listAt(root, path).filter((item) => typeof item === 'string');
}

/** A copy of `root` with `value` at `path`. `undefined` removes the key or the list item. */
export function withValue<T>(root: T, path: PathLike, value: unknown): T {
  const [step, ...rest] = toPath(path);
  if (step === undefined) return value as T;
  const child = withValue(valueAt(root, [step]), rest, value);
  if (isList(root)) {
    return root.toSpliced(Number(step), 1, ...(child === undefined ? [] : [child])) as T;
  }
  const copy: Record<string, unknown> = isMap(root) ? { ...root } : {};
  if (child === undefined) Reflect.deleteProperty(copy, step);
  else put(copy, String(step), child);
  return copy as T;
}

/** Merges as Helm merges values files: maps merge; lists, scalars and nulls replace. */
export function mergeValues(defaults: Data, overrides: Data): Data {
  const merged = { ...defaults };
  for (const key of Object.keys(overrides)) {
    const value = overrides[key];
    if (value === undefined) continue;
    const below = getOwn(defaults, key);
    put(merged, key, isMap(below) && isMap(value) ? mergeValues(below, value) : value);
  }
  return merged;
}

/** Calls `visit` for every scalar. `path` is reused between calls: copy it to keep it. */
export function forEachScalar(
  value: unknown,
  visit: (scalar: unknown, path: Path) => void,
  path: (string | number)[] = [],
): void {
  if (typeof value !== 'object' || value === null) return visit(value, path);
  for (const key of isList(value) ? value.keys() : Object.keys(value)) {
    path.push(key);
    forEachScalar((value as Data)[key], visit, path);
    path.pop();
  }
}

export function findPath(value: unknown, test: (scalar: unknown, path: Path) => boolean): Path | undefined {
  let firstMatch: Path | undefined;
  forEachScalar(value, (scalar, path) => (firstMatch ??= test(scalar, path) ? [...path] : undefined));
  return firstMatch;
}

export function mapValues<T, U>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  const changed: Record<string, U> = {};
  for (const key of Object.keys(map)) put(changed, key, change(map[key] as T, key));
  return changed;
}

/** A copy of a map and the maps in it, without the keys whose value is undefined. */
export function withoutUnset(map: Data): Data {
  const entries = Object.entries(map).filter(([, value]) => value !== undefined);
  return mapValues(Object.fromEntries(entries), (value) => (isMap(value) ? withoutUnset(value) : value));
}

export function mapScalars(value: unknown, change: (scalar: unknown) => unknown): unknown {
  if (isList(value)) return value.map((item) => mapScalars(item, change));
  return isMap(value) ? mapValues(value, (item) => mapScalars(item, change)) : change(value);
}

export function mapTexts<T>(value: T, change: (text: string) => string): T {
  return mapScalars(value, (scalar) => (typeof scalar === 'string' ? change(scalar) : scalar)) as T;
}

/** Orders by code unit, so that no result depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedEntries<T>(map: Readonly<Record<string, T>> | undefined): [string, T][] {
  return Object.entries(map ?? {}).sort(([a], [b]) => compareText(a, b));
}

/** Serializes a value as JSON with sorted keys. Equal data gives an equal string, which can serve as a map key. */
export function canonical(value: unknown): string {
  if (isList(value)) return `[${value.map(canonical).join(',')}]`;
  if (!isMap(value)) return typeof value === 'bigint' ? String(value) : (JSON.stringify(value) ?? 'null');
  const entries = sortedEntries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${canonical(item)}`).join(',')}}`;
}

/** Whether two values have the same `canonical` form. It stops at the first difference, and skips what they share. */
export function sameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (isList(a) && isList(b))
    return a.length === b.length && a.every((item, index) => sameData(item, b[index]));
  if (!isMap(a) || !isMap(b))
    return ![a, b].some((value) => isMap(value) || isList(value)) && canonical(a) === canonical(b);
  for (const key in b) if (b[key] !== undefined && getOwn(a, key) === undefined) return false;
  for (const key in a) {
    const other = getOwn(b, key);
    if (a[key] !== undefined && (other === undefined || !sameData(a[key], other))) return false;
  }
  return true;
}

export function unique<T>(items: readonly T[], key: (item: T) => unknown = canonical): T[] {
  if (items.length < 2) return [...items];
  const seen = new Set<unknown>();
  return items.filter((item) => seen.size < seen.add(key(item)).size);
}

export function groupBy<T, K = string>(items: Iterable<T>, key: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const name = key(item);
    if (!groups.get(name)?.push(item)) groups.set(name, [item]);
  }
  return groups;
}

/** Argo CD and Kubernetes drop empty maps and lists, and would then report them as drift. */
export function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return value !== undefined && Object.keys(value).length > 0 ? value : undefined;
}

/** Writes a path as `controller.args[0]`. The value in a mistyped key such as `password:abc` is hidden. */
export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    if (/^[\w-]+$/.test(step)) return `.${step}`;
    const value = splitJoinedKey(step)?.value ?? '';
    // A port or a count is no secret.
    return `[${JSON.stringify(/^\d{0,5}$/.test(value) ? step : step.slice(0, -value.length) + HIDDEN)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

export async function inHalves<T, U>(items: readonly T[], step: (half: T[]) => Promise<U[]>): Promise<U[]> {
  const middle = Math.ceil(items.length / 2);
  return (await Promise.all([step(items.slice(0, middle)), step(items.slice(middle))])).flat();
}

/** Computes a value once per key. A promise is stored at once, so that parallel callers share it. */
export function cached<K, T>(known: Map<K, T>, key: K, compute: () => T): T {
  let value = known.get(key);
  if (value === undefined && !known.has(key)) known.set(key, (value = compute()));
  return value as T;
}
