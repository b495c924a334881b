import { isList, isMap, own, sameData, type Data } from '../../../core/data';
import type { Schema } from '../../load/config/coerce';

interface Constraints extends Schema {
  readonly pattern?: string;
  readonly minimum?: number;
}

/** Whether a typed prop can hold the value. What it cannot stays in `values` or `parameters`. */
export function fits(field: object, value: unknown): boolean {
  const { type, items = {}, enum: allowed, pattern = '', minimum = -Infinity } = field as Constraints;
  if (allowed) return allowed.includes(value);
  if (type === 'array') return isList(value) && value.every((item) => fits(items, item));
  if (type === 'integer') return Number.isSafeInteger(value) && Number(value) >= minimum;
  if (type === 'boolean') return typeof value === 'boolean';
  return type === 'string' && typeof value === 'string' && value !== '' && new RegExp(pattern).test(value);
}

/** Without the keys that are undefined or only restate the default of their prop. */
export function withoutDefaults(props: Readonly<Record<string, object>>, data: Data): Data {
  const isStated = ([key, value]: [string, unknown]): boolean => {
    const fallback = (own(props, key) as Schema | undefined)?.default;
    return value !== undefined && (fallback === undefined || !sameData(fallback, value));
  };
  return Object.fromEntries(Object.entries(data).filter(isStated));
}

export function defined(data: Data): Data {
  return withoutDefaults({}, data);
}

/** As the API server stores it: without nulls, empty texts, `false`, and empty maps and lists. */
export function withoutBlanks(value: unknown): unknown {
  if (isList(value)) return value.length > 0 ? value.map((item) => withoutBlanks(item) ?? item) : undefined;
  if (!isMap(value)) return value === null || value === '' || value === false ? undefined : value;
  const map = defined(
    Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutBlanks(item)])),
  );
  return Object.keys(map).length > 0 ? map : undefined;
}
