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
 * Data is held against its schema directly. Ajv would compile for longer than all the rest of a small synth takes,
 * and TypeBox's checker knows neither `enum` nor a list of types.
 */

/** A finding that has yet to be told its cluster. `at` leads from the root of the configuration. */
export interface ConfigFinding extends Detail {
  readonly rule: InputRule;
  readonly at: Path;
}

/** A problem of the value at `at`, which is taken out so that the rest can be judged. */
interface Fault {
  readonly at: Path;
  /** The key that the value lacks. */
  readonly missing?: string;
  /** Absent where another fault says it. */
  readonly problem?: ConfigFinding;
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

function invalid(at: Path, predicate: string, hint: string): Fault {
  const message = `${formatPath(at) || 'The file'} ${predicate}.`;
  return { at, problem: { rule: 'invalid-value', at, message, hint } };
}

function wrongType({ type, properties = {} }: JsonSchema, value: unknown, at: Path): Fault {
  const wanted = [type ?? []]
    .flat()
    .map((one) => TYPE_NAMES[one] ?? `a ${one}`)
    .join(', or ');
  const keys = Object.keys(properties);
  const shape = keys.length > 0 ? ` Its keys are: ${keys.join(', ')}.` : '';
  const hint =
    type === 'array' ? 'Write it as [a, b], or as lines that start with "- ".' : `Write ${wanted}.`;
  return invalid(at, `must be ${wanted}, not ${typeName(value)}`, hint + shape);
}

function wrongValue(schema: JsonSchema, value: unknown, at: Path): Fault | undefined {
  const { enum: allowed, minimum, minLength, minItems, pattern, expects = `like ${pattern}` } = schema;
  const is = (what: string, hint: string): Fault => {
    const isShown =
      (typeof value === 'string' && value.length <= 200 && !mayBeSecret(value)) || typeof value === 'number';
    return invalid(at, isShown ? `is ${JSON.stringify(value)}, which is ${what}` : `is ${what}`, hint);
  };
  if (allowed && !allowed.includes(value))
    return is('not allowed', suggestion(String(value), allowed.map(String)));
  if (typeof value === 'number' && value < (minimum ?? value))
    return is('too small', `Write ${minimum} or more.`);
  if ((typeof value === 'string' || isList(value)) && value.length < (minLength ?? minItems ?? 0))
    return invalid(
      at,
      'is empty',
      at.at(-1) === 'reason' ? 'Say why this is safe.' : 'Give it a value, or remove it.',
    );
  if (typeof value === 'string' && pattern && !new RegExp(pattern, 'u').test(value))
    return is(`not ${expects}`, `Write ${expects}.`);
  return undefined;
}

function faultsOfMap(schema: JsonSchema, map: Data, at: Path): Fault[] {
  const { properties = {}, required = [], additionalProperties: rest } = schema;
  const keys = Object.keys(properties);
  const others = Object.keys(map).filter((key) => !getOwn(properties, key));
  const faults: Fault[] = [];
  for (const missing of required.filter((key) => getOwn(map, key) === undefined)) {
    const hint = `Add ${missing}. ${properties[missing]?.description ?? ''}`.trim();
    // A misspelt key is one mistake, not two.
    const isMisspelt = others.some((typed) => nearest(typed, keys) === missing);
    faults.push(isMisspelt ? { at } : { ...invalid(at, `lacks ${missing}`, hint), missing });
  }
  const ofKey = (key: string): Fault[] => {
    const [field = rest, path] = [getOwn(properties, key), [...at, key]];
    if (field !== false) return field ? faultsOf(field, map[key], path) : [];
    const [cause, hint] = key.includes('\u00a0')
      ? [': it holds a no-break space, which YAML takes for text', 'Type a plain space.']
      : ['', suggestion(key, keys)];
    const message = `${formatPath(path)} is not a known key${cause}.`;
    return [{ at: path, problem: { rule: 'unknown-key', at: path, message, hint } }];
  };
  return faults.concat([...others, ...keys.filter((key) => getOwn(map, key) !== undefined)].flatMap(ofKey));
}

function faultsOf(schema: JsonSchema, value: unknown, at: Path): Fault[] {
  const fault = hasType(schema, value) ? wrongValue(schema, value, at) : wrongType(schema, value, at);
  if (fault) return [fault];
  if (typeof value !== 'object' || value === null) return [];
  if (!isList(value)) return faultsOfMap(schema, value as Data, at);
  const faults = value.flatMap((item, index) => faultsOf(schema.items ?? {}, item, [...at, index]));
  if (schema.uniqueItems && new Set(value.map(canonical)).size < value.length)
    faults.push(invalid(at, 'has the same item twice', 'Remove one.'));
  return faults;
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
 * Adds every problem of `data` to `problems`, and returns what is left of it that is valid, so that one run can
 * report on that too. `base` is the path of `data` in its file.
 */
export function validate<T>(
  schema: JsonSchema,
  data: unknown,
  base: Path,
  problems: ConfigFinding[],
): T | undefined {
  let faults = faultsOf(schema, data, base);
  const reported = new Set(problems.map(({ at }) => formatPath(at)));
  for (const { at, missing, problem } of faults) {
    if (problem && !reported.has(formatPath(missing ? [...at, missing] : at))) problems.push(problem);
  }
  let rest = data;
  while (
    faults.length > 0 &&
    (rest = without(
      rest,
      faults.map(({ at }) => at.slice(base.length)),
    )) !== undefined
  )
    faults = faultsOf(schema, rest, base);
  return rest as T | undefined;
}
