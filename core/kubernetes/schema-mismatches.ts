import { canonical, getOwn, isList, isMap, sameData, valueAt, type Path } from '../data';
import { nearest, suggestion } from '../suggest';
import { asStored, fieldOf, itemKey, itemOf, type CrdSchema } from './crd';
import { brokenValidations } from './validations';

/** A place where an object and its schema disagree. */
export interface SchemaMismatch {
  /** The API server silently removes a `dropped` field. It refuses the object for a field that is `missing` or `invalid`. */
  readonly kind: 'dropped' | 'missing' | 'invalid';
  readonly path: Path;
  readonly value?: unknown;
  /** The rest of a sentence that begins with the field's name. It never quotes the value. */
  readonly description: string;
  readonly hint: string;
}

const TYPES: Readonly<Record<string, readonly [name: string, is: (value: unknown) => boolean]>> = {
  object: ['a map', isMap],
  array: ['a list', isList],
  string: ['text', (value) => typeof value === 'string'],
  boolean: ['a boolean', (value) => typeof value === 'boolean'],
  integer: ['an integer', (value) => typeof value === 'bigint' || Number.isInteger(value)],
  number: ['a number', (value) => typeof value === 'bigint' || typeof value === 'number'],
};

/** A CRD's patterns are Go's and may hang in JavaScript, so none is run. This substring identifies the pattern for quantities. */
const QUANTITY_MARK = '(([KMGTPE]i)|[numkMGTPE]|';
const QUANTITY = /^[+-]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[\d.]+)?$/;

type Explanation = readonly [description: string, hint: string];

function wrongType({ type, isIntOrString, nullable }: CrdSchema, value: unknown): Explanation | undefined {
  const types = isIntOrString ? ['integer', 'string'] : [type];
  const allowedTypes = types.map((name) => getOwn(TYPES, name)).filter((known) => known !== undefined);
  if (allowedTypes.length === 0 || allowedTypes.some(([, is]) => is(value)) || (value === null && nullable))
    return undefined;
  const [actual = 'null'] = Object.values(TYPES).find(([, is]) => is(value)) ?? [];
  const names = allowedTypes.map(([name]) => name).join(' or ');
  const needsQuotes = type === 'string' && typeof value !== 'object';
  return [`is ${actual}, and must be ${names}`, needsQuotes ? 'Quote it.' : `Give it ${names}.`];
}

function outOfBounds(schema: CrdSchema, value: unknown): Explanation | undefined {
  const check = (size: number, unit: string, least = -Infinity, most = Infinity): Explanation | undefined => {
    const bound = size < least ? `at least ${least}` : `at most ${most}`;
    return size < least || size > most
      ? [`must be ${bound}${unit}`, 'Keep it within that limit.']
      : undefined;
  };
  if (isList(value)) return check(value.length, ' in length', schema.minItems, schema.maxItems);
  if (typeof value === 'string')
    return check(Array.from(value).length, ' in length', schema.minLength, schema.maxLength);
  return typeof value === 'number' ? check(value, '', schema.minimum, schema.maximum) : undefined;
}

function wrongValue(schema: CrdSchema, value: unknown): Explanation | undefined {
  if (schema.enum?.some((allowed) => sameData(allowed, value)) === false) {
    const allowed = schema.enum.map((item) => (typeof item === 'string' && item ? item : canonical(item)));
    const hint = suggestion(canonical(value).replaceAll('"', ''), allowed);
    return ['is none of the values that are allowed', hint];
  }
  if (typeof value === 'string' && schema.pattern.includes(QUANTITY_MARK) && !QUANTITY.test(value))
    return ['is no quantity', 'Write it like 10Gi or 500M.'];
  const keys =
    isList(value) && schema.isUnordered ? value.map((item) => canonical(itemKey(schema, item))) : [];
  const identity = schema.listKeys.join(' and ') || 'value';
  if (new Set(keys).size < keys.length)
    return [`has two items with the same ${identity}`, 'Give each item once.'];
  return outOfBounds(schema, value);
}

function missingFields(schema: CrdSchema, value: unknown, path: Path): SchemaMismatch[] {
  const required = new Set([...schema.required, ...(schema.isResource ? ['apiVersion', 'kind'] : [])]);
  const description = 'is required, and missing';
  return [...required]
    .filter((key) => isMap(value) && getOwn(value, key) === undefined)
    .map((key) => ({ kind: 'missing', path: [...path, key], description, hint: 'Set it.' }));
}

/** A value at a path, both as it was written and as the API server stores it. */
interface VisitedValue {
  readonly written: unknown;
  readonly stored: unknown;
  readonly path: Path;
  readonly isServerSide: boolean;
  /** True below x-kubernetes-preserve-unknown-fields, where even a server-side apply just drops unknown fields. */
  readonly isOpen: boolean;
}

function mismatchesOfField(schema: CrdSchema, key: string, visit: VisitedValue): SchemaMismatch[] {
  const { written: value, path } = visit;
  const field = fieldOf(schema, key);
  if (field && visit.stored !== undefined) return mismatchesIn(field, visit);
  const description = 'is null, which a server-side apply does not treat as absent';
  if (field)
    return visit.isServerSide && wrongType(field, null)
      ? [{ kind: 'invalid', path, description, hint: 'Leave the key out.' }]
      : [];
  const known = Object.keys(schema.properties);
  const kind = visit.isServerSide && !visit.isOpen && known.length > 0 ? 'invalid' : 'dropped';
  const match = nearest(key, known);
  const hint = match
    ? `Did you mean ${match}?`
    : 'Check its place and its spelling, and the version of the CRD.';
  return [{ kind, path, value, description: 'is no field of its kind', hint }];
}

function mismatchesIn(schema: CrdSchema, visit: VisitedValue): SchemaMismatch[] {
  const { written, stored, path } = visit;
  const invalid = ([description, hint]: Explanation): SchemaMismatch => {
    return { kind: 'invalid', path, value: stored, description, hint };
  };
  const explanation = wrongType(schema, stored) ?? wrongValue(schema, stored);
  if (explanation) return [invalid(explanation)];
  const into = (step: string | number): VisitedValue => ({
    ...visit,
    written: valueAt(written, [step]),
    stored: valueAt(stored, [step]),
    path: [...path, step],
    isOpen: visit.isOpen || schema.keepsUnknownFields,
  });
  const below = isList(written)
    ? written.flatMap((_, index) => mismatchesIn(itemOf(schema), into(index)))
    : Object.keys(isMap(written) ? written : {}).flatMap((key) => mismatchesOfField(schema, key, into(key)));
  const mismatches = [...below, ...missingFields(schema, stored, path)];
  if (stored === null || mismatches.some(({ kind }) => kind !== 'dropped')) return mismatches;
  const broken = brokenValidations(schema, stored).map(({ rule, message }) => {
    const wording = (message || rule).trim().replace(/\.$/, '');
    return invalid([`breaks a rule (${wording})`, 'Change it so that the rule holds.']);
  });
  return [...mismatches, ...broken];
}

/** What the API server would drop from an object, or refuse it for. The tests compare this with a real API server. */
export function schemaMismatches(
  schema: CrdSchema,
  written: unknown,
  isServerSide: boolean,
): SchemaMismatch[] {
  const stored = asStored(schema, written);
  return mismatchesIn(schema, { written, stored, path: [], isServerSide, isOpen: false });
}
