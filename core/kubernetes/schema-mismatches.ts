import { canonical, getOwn, isList, isMap, sameData, valueAt, type Path } from '../data';
import { nearest, suggestion } from '../suggest';
import { asStored, fieldOf, itemKey, itemOf, type CrdSchema } from './crd';
import { brokenValidations } from './validations';

/** A place where an object and its schema disagree. */
export interface SchemaMismatch {
  /** The API server accepts an object without what is `dropped`, and refuses it for the other two. */
  readonly kind: 'dropped' | 'missing' | 'invalid';
  readonly path: Path;
  readonly value?: unknown;
  /** What follows the field's name in a sentence. It never quotes the value. */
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

/** A CRD's patterns are Go's, and may run for ever in JavaScript. The one for quantities is known by this part. */
const QUANTITY_MARK = '(([KMGTPE]i)|[numkMGTPE]|';
const QUANTITY = /^[+-]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[\d.]+)?$/;

type Complaint = readonly [description: string, hint: string];

function wrongType({ type, isIntOrString, nullable }: CrdSchema, value: unknown): Complaint | undefined {
  const wanted = (isIntOrString ? ['integer', 'string'] : [type]).flatMap((name) => {
    const known = getOwn(TYPES, name);
    return known ? [known] : [];
  });
  if (wanted.length === 0 || wanted.some(([, is]) => is(value)) || (value === null && nullable))
    return undefined;
  const [actual = 'null'] = Object.values(TYPES).find(([, is]) => is(value)) ?? [];
  const names = wanted.map(([name]) => name).join(' or ');
  const needsQuotes = type === 'string' && typeof value !== 'object';
  return [`is ${actual}, and must be ${names}`, needsQuotes ? 'Quote it.' : `Give it ${names}.`];
}

function outOfBounds(schema: CrdSchema, value: unknown): Complaint | undefined {
  const [size, least = -Infinity, most = Infinity, unit = ''] = isList(value)
    ? [value.length, schema.minItems, schema.maxItems, ' in length']
    : typeof value === 'string'
      ? [Array.from(value).length, schema.minLength, schema.maxLength, ' in length']
      : [typeof value === 'number' ? value : NaN, schema.minimum, schema.maximum];
  const bound = size < least ? `at least ${least}` : size > most ? `at most ${most}` : undefined;
  return bound === undefined ? undefined : [`must be ${bound}${unit}`, 'Keep it within that limit.'];
}

function wrongValue(schema: CrdSchema, value: unknown): Complaint | undefined {
  if (schema.enum?.some((allowed) => sameData(allowed, value)) === false) {
    const allowed = schema.enum.map((one) => (typeof one === 'string' && one ? one : canonical(one)));
    return [
      'is none of the values that are allowed',
      suggestion(canonical(value).replaceAll('"', ''), allowed),
    ];
  }
  if (typeof value === 'string' && schema.pattern.includes(QUANTITY_MARK) && !QUANTITY.test(value))
    return ['is no quantity', 'Write it like 10Gi or 500M.'];
  const keys =
    isList(value) && schema.isUnordered ? value.map((item) => canonical(itemKey(schema, item))) : [];
  if (new Set(keys).size < keys.length)
    return [
      `has two items with the same ${schema.listKeys.join(' and ') || 'value'}`,
      'Give each item once.',
    ];
  return outOfBounds(schema, value);
}

function missingFields(schema: CrdSchema, value: unknown, path: Path): SchemaMismatch[] {
  const required = new Set([...schema.required, ...(schema.isResource ? ['apiVersion', 'kind'] : [])]);
  return [...required]
    .filter((key) => isMap(value) && getOwn(value, key) === undefined)
    .map((key) => ({
      kind: 'missing',
      path: [...path, key],
      description: 'is required, and missing',
      hint: 'Set it.',
    }));
}

/** A value in its place: as it was written, and as the API server stores it. */
interface Visit {
  readonly given: unknown;
  readonly stored: unknown;
  readonly path: Path;
  readonly isServerSide: boolean;
  /** Whether it lies under a map that may hold anything, where even a server-side apply only drops what is unknown. */
  readonly isOpen: boolean;
}

function fieldFlaws(schema: CrdSchema, key: string, visit: Visit): SchemaMismatch[] {
  const [field, { given: value, path }] = [fieldOf(schema, key), visit];
  if (field && visit.stored !== undefined) return flawsIn(field, visit);
  const description = 'is null, which a server-side apply does not take for absent';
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

function flawsIn(schema: CrdSchema, visit: Visit): SchemaMismatch[] {
  const { given, stored, path } = visit;
  const invalid = ([description, hint]: Complaint): SchemaMismatch => ({
    kind: 'invalid',
    path,
    value: stored,
    description,
    hint,
  });
  const complaint = wrongType(schema, stored) ?? wrongValue(schema, stored);
  if (complaint) return [invalid(complaint)];
  const into = (step: string | number): Visit => ({
    ...visit,
    given: valueAt(given, [step]),
    stored: valueAt(stored, [step]),
    path: [...path, step],
    isOpen: visit.isOpen || schema.keepsUnknownFields,
  });
  const below = isList(given)
    ? given.flatMap((_, index) => flawsIn(itemOf(schema), into(index)))
    : Object.keys(isMap(given) ? given : {}).flatMap((key) => fieldFlaws(schema, key, into(key)));
  const flaws = [...below, ...missingFields(schema, stored, path)];
  if (stored === null || flaws.some(({ kind }) => kind !== 'dropped')) return flaws;
  return flaws.concat(
    brokenValidations(schema, stored).map(({ rule, message }) =>
      invalid([
        `breaks a rule (${(message || rule).trim().replace(/\.$/, '')})`,
        'Change it so that the rule holds.',
      ]),
    ),
  );
}

/** What the API server would drop from an object, or refuse it for. The tests hold this against a real one. */
export function schemaMismatches(schema: CrdSchema, given: unknown, isServerSide: boolean): SchemaMismatch[] {
  return flawsIn(schema, { given, stored: asStored(schema, given), path: [], isServerSide, isOpen: false });
}
