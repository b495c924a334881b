import type { ErrorObject } from 'ajv';
import { formatPath, isList, isMap, valueAt, withValue, type Path } from '../../../core/data';
import type { Detail, InputRule } from '../../../core/finding';
import { mayBeSecret } from '../../../core/secrets';
import { nearest, suggestion } from '../../../core/suggest';
import type { Schema } from './coerce';
import type { NamedSchema } from './schemas';
import { validatorFor } from './validator';

/** A finding that has yet to be told its cluster. `at` leads from the root of the configuration. */
export interface Problem extends Detail {
  readonly rule: InputRule;
  readonly at: Path;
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

function pathOf(root: unknown, pointer: string): Path {
  const path: (string | number)[] = [];
  for (const step of pointer.split('/').slice(1)) {
    path.push(isList(valueAt(root, path)) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'));
  }
  return path;
}

function describe({ keyword, params, data, parentSchema }: ErrorObject, at: Path): Problem | undefined {
  const schema = parentSchema as Schema;
  const name = formatPath(at) || 'The file';
  const keys = Object.keys(schema.properties ?? {});
  const invalid = (message: string, hint: string): Problem => ({ rule: 'invalid-value', at, message, hint });
  const isShown =
    (typeof data === 'string' && data.length <= 200 && !mayBeSecret(data)) || typeof data === 'number';
  const shown = isShown ? `is ${JSON.stringify(data)}, which is` : 'is';
  switch (keyword) {
    case 'additionalProperties': {
      const key = String(params.additionalProperty);
      const message = `${formatPath([...at, key])} is not a known key.`;
      return { rule: 'unknown-key', at: [...at, key], message, hint: suggestion(key, keys) };
    }
    case 'required': {
      const key = String(params.missingProperty);
      // A misspelt key is one mistake, not two.
      if (Object.keys(data as object).some((typed) => !keys.includes(typed) && nearest(typed, keys) === key))
        break;
      return invalid(
        `${name} lacks ${key}.`,
        `Add ${key}. ${schema.properties?.[key]?.description ?? ''}`.trim(),
      );
    }
    case 'type': {
      const wanted = [schema.type ?? []]
        .flat()
        .map((type) => TYPE_NAMES[type])
        .join(', or ');
      const shape = keys.length > 0 ? ` Its keys are: ${keys.join(', ')}.` : '';
      const hint =
        schema.type === 'array'
          ? 'Write it as [a, b], or as lines that start with "- ".'
          : `Write ${wanted}.`;
      return invalid(`${name} must be ${wanted}, not ${typeName(data)}.`, hint + shape);
    }
    case 'enum':
      return invalid(
        `${name} ${shown} not allowed.`,
        suggestion(String(data), (schema.enum ?? []).map(String)),
      );
    case 'pattern':
      return invalid(`${name} ${shown} not ${schema.expects}.`, `Write ${schema.expects}.`);
    case 'minimum':
      return invalid(`${name} ${shown} too small.`, `Write ${String(params.limit)} or more.`);
    case 'uniqueItems':
      return invalid(`${name} has the same item twice.`, 'Remove one.');
    default:
      return invalid(`${name} is empty.`, 'Give it a value, or remove it.');
  }
  return undefined;
}

/** Where the fault lies: taking that out leaves data that can be judged further. */
function faultAt(error: ErrorObject, data: unknown): Path {
  const path = pathOf(data, error.instancePath);
  return error.keyword === 'additionalProperties' ? [...path, String(error.params.additionalProperty)] : path;
}

function without(data: unknown, errors: readonly ErrorObject[]): unknown {
  const paths = new Map(
    errors.map((error) => faultAt(error, data)).map((path) => [JSON.stringify(path), path]),
  );
  // Deepest and last first, so that removing a list item moves none that is still to go.
  const order = (a: Path, b: Path): number => b.length - a.length || Number(b.at(-1)) - Number(a.at(-1)) || 0;
  return [...paths.values()].sort(order).reduce((rest, path) => withValue(rest, path, undefined), data);
}

/**
 * Adds every problem of `data` to `problems`, and returns what is left of it that is valid, so that one run can
 * report on that too. `base` is the path of `data` in its file.
 */
export function validate<T>(
  schema: NamedSchema,
  data: unknown,
  base: Path,
  problems: Problem[],
): T | undefined {
  const isValid = validatorFor<T>(schema);
  if (isValid(data)) return data;
  const described = new Set<string>();
  const reported = problems.map(({ at }) => formatPath(at));
  for (const error of isValid.errors ?? []) {
    const at = [...base, ...pathOf(data, error.instancePath)];
    const problem = describe(error, at);
    if (problem === undefined) continue;
    const missing = error.keyword === 'required' ? [String(error.params.missingProperty)] : [];
    const key = formatPath([...problem.at, ...missing]);
    if (!described.has(key) && !reported.includes(key)) problems.push(problem);
    described.add(key);
  }
  let rest = data;
  do rest = without(rest, isValid.errors ?? []);
  while (rest !== undefined && !isValid(rest));
  return rest;
}
