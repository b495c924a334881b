import {
  canonical,
  formatPath,
  groupBy,
  isList,
  isMap,
  getOwn,
  type Data,
  type Path,
} from '../../../core/data';
import type { Detail, InputRule } from '../../../core/finding';
import { mayBeSecret } from '../../../core/secrets';
import { nearest, suggestion } from '../../../core/suggest';
import { allowsType, type JsonSchema } from './coerce';

/*
 * Validates data against its schema directly. Ajv would take longer to compile than all the rest of a small synth, and
 * TypeBox's checker knows neither `enum` nor a list of types.
 */

/** A finding about the configuration that has no cluster or line yet. `at` starts at the root of the configuration. */
export interface ConfigFinding extends Detail {
  readonly rule: InputRule;
  readonly at: Path;
}

export function invalidValue(at: Path, message: string, hint: string): ConfigFinding {
  return { rule: 'invalid-value', at, message, hint };
}

/** A value that the schema rejects. It is removed, so that the rest can still be checked. */
interface Rejected {
  readonly at: Path;
  /** The key that the value lacks. */
  readonly missing?: string;
  /** Absent if another finding already covers the mistake. */
  readonly finding?: ConfigFinding;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  boolean: 'true or false',
  integer: 'a whole number',
  null: 'null',
  object: 'a map',
  string: 'text',
};

function typeName(value: unknown): string {
  if (value === null) return 'empty';
  if (isList(value)) return 'a list';
  if (isMap(value)) return 'a map';
  if (typeof value === 'boolean') return String(value);
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

function hasType(schema: JsonSchema, value: unknown): boolean {
  if (schema.type === undefined || (Number.isInteger(value) && allowsType(schema, 'integer'))) return true;
  return allowsType(schema, value === null ? 'null' : isList(value) ? 'array' : typeof value);
}

function invalid(at: Path, predicate: string, hint: string): Rejected {
  const message = `${formatPath(at) || 'The file'} ${predicate}.`;
  return { at, finding: invalidValue(at, message, hint) };
}

function wrongType({ type, properties = {} }: JsonSchema, value: unknown, at: Path): Rejected {
  const wanted = [type ?? []]
    .flat()
    .map((name) => TYPE_NAMES[name] ?? `a ${name}`)
    .join(', or ');
  const keys = Object.keys(properties);
  const shape = keys.length > 0 ? ` Its keys are: ${keys.join(', ')}.` : '';
  const hint =
    type === 'array' ? 'Write it as [a, b], or as lines that start with "- ".' : `Write ${wanted}.`;
  return invalid(at, `must be ${wanted}, not ${typeName(value)}`, hint + shape);
}

function wrongValue(schema: JsonSchema, value: unknown, at: Path): Rejected | undefined {
  const { enum: allowed, minimum, minLength, minItems, pattern, expects = `like ${pattern}` } = schema;
  const is = (what: string, hint: string): Rejected => {
    const isShown =
      (typeof value === 'string' && value.length <= 200 && !mayBeSecret(value)) || typeof value === 'number';
    return invalid(at, isShown ? `is ${JSON.stringify(value)}, which is ${what}` : `is ${what}`, hint);
  };
  if (allowed && !allowed.includes(value))
    return is('not allowed', suggestion(String(value), allowed.map(String)));
  if (typeof value === 'number' && value < (minimum ?? value))
    return is('too small', `Write ${minimum} or more.`);
  const emptyHint = at.at(-1) === 'reason' ? 'Say why this is safe.' : 'Give it a value, or remove it.';
  if ((typeof value === 'string' || isList(value)) && value.length < (minLength ?? minItems ?? 0))
    return invalid(at, 'is empty', emptyHint);
  if (typeof value === 'string' && pattern && !new RegExp(pattern, 'u').test(value))
    return is(`not ${expects}`, `Write ${expects}.`);
  return undefined;
}

function rejectedInMap(schema: JsonSchema, map: Data, at: Path): Rejected[] {
  const { properties = {}, required = [], additionalProperties: rest } = schema;
  const keys = Object.keys(properties);
  const others = Object.keys(map).filter((key) => !getOwn(properties, key));
  const rejected: Rejected[] = [];
  for (const missing of required.filter((key) => getOwn(map, key) === undefined)) {
    const hint = `Add ${missing}. ${properties[missing]?.description ?? ''}`.trim();
    // A misspelt key is one mistake, not two.
    const isMisspelt = others.some((typed) => nearest(typed, keys) === missing);
    rejected.push(isMisspelt ? { at } : { ...invalid(at, `lacks ${missing}`, hint), missing });
  }
  const ofKey = (key: string): Rejected[] => {
    const [field = rest, path] = [getOwn(properties, key), [...at, key]];
    if (field !== false) return field ? rejectedIn(field, map[key], path) : [];
    const [cause, hint] = key.includes('\u00a0')
      ? [': it holds a no-break space, which YAML takes for text', 'Type a plain space.']
      : ['', suggestion(key, keys)];
    const message = `${formatPath(path)} is not a known key${cause}.`;
    return [{ at: path, finding: { rule: 'unknown-key', at: path, message, hint } }];
  };
  return rejected.concat([...others, ...keys.filter((key) => getOwn(map, key) !== undefined)].flatMap(ofKey));
}

function rejectedIn(schema: JsonSchema, value: unknown, at: Path): Rejected[] {
  const whole = hasType(schema, value) ? wrongValue(schema, value, at) : wrongType(schema, value, at);
  if (whole) return [whole];
  if (typeof value !== 'object' || value === null) return [];
  if (!isList(value)) return rejectedInMap(schema, value as Data, at);
  const rejected = value.flatMap((item, index) => rejectedIn(schema.items ?? {}, item, [...at, index]));
  if (schema.uniqueItems && new Set(value.map(canonical)).size < value.length)
    rejected.push(invalid(at, 'has the same item twice', 'Remove one.'));
  return rejected;
}

function without(data: unknown, paths: readonly Path[]): unknown {
  if (paths.length === 0) return data;
  if (paths.some((path) => path.length === 0)) return undefined;
  const below = groupBy(paths, ([step]) => String(step));
  const kept = Object.entries(data as Data).flatMap(([key, value]): [string, unknown][] => {
    const inside = below.get(key)?.map((path) => path.slice(1)) ?? [];
    return inside.some((path) => path.length === 0) ? [] : [[key, without(value, inside)]];
  });
  return isList(data) ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

/**
 * Adds a finding for every mistake in `data`, and returns the valid part of it, so that one run can report on that too.
 * `base` is the path of `data` in its file.
 */
export function validate<T>(
  schema: JsonSchema,
  data: unknown,
  base: Path,
  findings: ConfigFinding[],
): T | undefined {
  let rejected = rejectedIn(schema, data, base);
  const reported = new Set(findings.map(({ at }) => formatPath(at)));
  for (const { at, missing, finding } of rejected) {
    if (finding && !reported.has(formatPath(missing ? [...at, missing] : at))) findings.push(finding);
  }
  // Removing a value may leave its map without a required key, so this repeats until the rest is valid.
  let rest = data;
  while (rejected.length > 0) {
    const paths = rejected.map(({ at }) => at.slice(base.length));
    rest = without(rest, paths);
    rejected = rest === undefined ? [] : rejectedIn(schema, rest, base);
  }
  return rest as T | undefined;
}
