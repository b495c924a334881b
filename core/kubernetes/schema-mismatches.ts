import {
  canonical,
  getOwn,
  groupBy,
  isList,
  isMap,
  sameData,
  unique,
  valueAt,
  type Data,
  type Path,
} from '../data';
import { nearest, suggestion } from '../suggest';
import { ANYTHING, asStored, defaultedKeys, fieldOf, itemKey, itemOf, type CrdSchema } from './crd';
import { isQuantity } from './quantity';
import { explainUnknownField, type Level } from './unknown-field';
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
  /** Whether the value is a name, a choice or an amount, which a message may show. */
  readonly isShown?: boolean;
  /** Whether the value cannot even be read as its type. */
  readonly isUnreadable?: boolean;
  /** Whether it breaks a rule of a built-in kind that no schema states. */
  readonly isRule?: boolean;
  /** Whether it is a choice that resembles none of the schema's. */
  readonly isUnheardChoice?: boolean;
  /** Whether the schema lacks the field. */
  readonly isUnknown?: boolean;
  /** Whether it resembles nothing that the schema has, so that a later release may have added it. */
  readonly mayBeNew?: boolean;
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

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

type Explanation = readonly [description: string, hint: string, isShown?: boolean];

function wrongType(
  { type, format, isIntOrString, nullable }: CrdSchema,
  value: unknown,
): Explanation | undefined {
  if (getOwn(TYPES, type)?.[1](value)) return undefined;
  const types = isIntOrString ? ['integer', 'string'] : format === 'quantity' ? ['number', 'string'] : [type];
  const allowedTypes = types.map((name) => getOwn(TYPES, name)).filter((known) => known !== undefined);
  if (allowedTypes.length === 0 || allowedTypes.some(([, is]) => is(value)) || (value === null && nullable))
    return undefined;
  const [actual = 'null'] = Object.values(TYPES).find(([, is]) => is(value)) ?? [];
  const names = allowedTypes.map(([name]) => name).join(' or ');
  const needsQuotes = type === 'string' && typeof value !== 'object';
  const isQuoted =
    typeof value === 'string' && /^(-?\d+|true|false)$/.test(value) && !/^(object|array)$/.test(type);
  const hint = needsQuotes ? 'Quote it.' : isQuoted ? 'Remove the quotes.' : `Give it ${names}.`;
  return [`is ${actual}, and must be ${names}`, hint];
}

function outOfBounds(schema: CrdSchema, value: unknown): Explanation | undefined {
  const check = (size: number, unit: string, least = -Infinity, most = Infinity): Explanation | undefined => {
    const bound = size < least ? `at least ${least}` : `at most ${most}`;
    return size < least || size > most
      ? [`must be ${bound}${unit}`, 'Keep it within that limit.']
      : undefined;
  };
  if (isList(value)) return check(value.length, ' in length', schema.minItems, schema.maxItems);
  if (typeof value === 'string' && (schema.minLength ?? schema.maxLength) !== undefined)
    return check(Array.from(value).length, ' in length', schema.minLength, schema.maxLength);
  return typeof value === 'number' ? check(value, '', schema.minimum, schema.maximum) : undefined;
}

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && BASE64.test(joined);
}

function wrongFormat(
  { format, pattern }: CrdSchema,
  stored: unknown,
  isBuiltin: boolean,
): Explanation | undefined {
  if (typeof stored !== 'string') return undefined;
  if (format === 'quantity' ? !isQuantity(stored) : pattern.includes(QUANTITY_MARK) && !QUANTITY.test(stored))
    return ['is no quantity', 'Write it like 10Gi or 500M.', true];
  return isBuiltin && format === 'byte' && !isBase64(stored)
    ? ['is not base64', 'Encode it, or use the field that takes plain text.']
    : undefined;
}

function wrongValue(schema: CrdSchema, value: unknown, isBuiltin: boolean): Explanation | undefined {
  if (schema.enum?.some((allowed) => sameData(allowed, value)) === false) {
    const allowed = schema.enum
      .filter((item) => !isBuiltin || item !== '')
      .map((item) => (typeof item === 'string' && item ? item : canonical(item)));
    const hint = suggestion(canonical(value).replaceAll('"', ''), allowed);
    return ['is none of the values that are allowed', hint, true];
  }
  return outOfBounds(schema, value);
}

const isUnheardChoice = ({ enum: choices }: CrdSchema, value: unknown): boolean =>
  choices !== undefined &&
  typeof value === 'string' &&
  nearest(value, choices.map(String).filter(Boolean), 2) === undefined;

/** A built-in kind may repeat an item, except in a server-side apply. */
function repeatedItems(
  schema: CrdSchema,
  { stored, path, isBuiltin, isServerSide }: VisitedValue,
): SchemaMismatch[] {
  if (!isList(stored) || !schema.isUnordered || (isBuiltin && !isServerSide)) return [];
  const [, repeated] =
    [...groupBy(stored, (item) => canonical(itemKey(schema, item))).values()].find(
      ({ length }) => length > 1,
    ) ?? [];
  if (repeated === undefined) return [];
  const description = `has two items with the same ${schema.listKeys.join(' and ') || 'value'}`;
  if (!isBuiltin)
    return [{ kind: 'invalid', path, value: stored, description, hint: 'Give each item once.' }];
  const value = [itemKey(schema, repeated)].flat()[0];
  const hint = 'Give each item once. A server-side apply takes no repeats.';
  return [{ kind: 'invalid', path, value, description, hint, isShown: true }];
}

/** A built-in kind does not tell an empty string or list from an absent one. */
function missingKeys(schema: CrdSchema, stored: Data, isBuiltin: boolean): string[] {
  const required = schema.isResource ? [...schema.required, 'apiVersion', 'kind'] : schema.required;
  const isAbsent = (value: unknown): boolean =>
    value === undefined || (isBuiltin && (value === '' || (isList(value) && value.length === 0)));
  return unique(required.filter((key) => isAbsent(getOwn(stored, key))));
}

function missingFields(schema: CrdSchema, { stored, path, isBuiltin }: VisitedValue): SchemaMismatch[] {
  const description = 'is required, and missing';
  const keys = isMap(stored) ? missingKeys(schema, stored, isBuiltin) : [];
  return keys.map((key) => ({ kind: 'missing', path: [...path, key], description, hint: 'Set it.' }));
}

/** Whether a value is stored just as it is written, and is valid. Most are, and this is much quicker than `mismatchesIn`. */
function surelyFits(schema: CrdSchema | undefined, value: unknown, isBuiltin: boolean): boolean {
  if (schema === ANYTHING) return true;
  if (!schema || value === null || value === undefined || schema.validations.length > 0) return false;
  if (wrongType(schema, value) ?? wrongFormat(schema, value, isBuiltin)) return false;
  if (wrongValue(schema, value, isBuiltin)) return false;
  if (isList(value)) {
    const mayRepeat = schema.isUnordered && value.length > 1;
    return !mayRepeat && value.every((item) => surelyFits(itemOf(schema), item, isBuiltin));
  }
  return (
    !isMap(value) ||
    (defaultedKeys(schema).every((key) => Object.hasOwn(value, key)) &&
      missingKeys(schema, value, isBuiltin).length === 0 &&
      Object.keys(value).every((key) => surelyFits(fieldOf(schema, key), value[key], isBuiltin)))
  );
}

/** A value at a path, both as it was written and as the API server stores it. */
interface VisitedValue {
  readonly written: unknown;
  readonly stored: unknown;
  readonly path: Path;
  /** The schemas of the maps that hold the value, the innermost first. */
  readonly above?: Level;
  readonly isServerSide: boolean;
  /** A built-in kind is decoded into Go's types, where a null is an empty value. */
  readonly isBuiltin: boolean;
  /** True below x-kubernetes-preserve-unknown-fields, where even a server-side apply just drops unknown fields. */
  readonly isOpen: boolean;
}

function mismatchesOfField(schema: CrdSchema, key: string, visit: VisitedValue): SchemaMismatch[] {
  const { written: value, path } = visit;
  const field = fieldOf(schema, key);
  if (field && visit.stored !== undefined) return mismatchesIn(field, visit);
  const description = 'is null, which a server-side apply does not treat as absent';
  if (field)
    return visit.isServerSide && !visit.isBuiltin && wrongType(field, null)
      ? [{ kind: 'invalid', path, description, hint: 'Leave the key out.' }]
      : [];
  const known = Object.keys(schema.properties);
  const kind = visit.isServerSide && !visit.isOpen && known.length > 0 ? 'invalid' : 'dropped';
  const explanation = explainUnknownField(key, visit.above);
  return [{ kind, path, value, description: 'is no field of its kind', isUnknown: true, ...explanation }];
}

function mismatchesIn(schema: CrdSchema, visit: VisitedValue): SchemaMismatch[] {
  const { written, stored, path, isBuiltin, isServerSide } = visit;
  if (schema === ANYTHING) return [];
  if (isBuiltin && stored === null && !(isServerSide && schema.type === 'object'))
    return missingFields(schema, { ...visit, stored: {} });
  const invalid = ([description, hint, isShown]: Explanation): SchemaMismatch => {
    return { kind: 'invalid', path, value: stored, description, hint, isShown };
  };
  const unreadable = wrongType(schema, stored) ?? wrongFormat(schema, stored, isBuiltin);
  if (unreadable) return [{ ...invalid(unreadable), isUnreadable: true }];
  const explanation = wrongValue(schema, stored, isBuiltin);
  if (explanation) return [{ ...invalid(explanation), isUnheardChoice: isUnheardChoice(schema, stored) }];
  const above = isMap(written) ? { schema, path, above: visit.above } : visit.above;
  const isOpen = visit.isOpen || schema.keepsUnknownFields;
  const into = (step: string | number): VisitedValue => ({
    written: valueAt(written, [step]),
    stored: valueAt(stored, [step]),
    path: [...path, step],
    above,
    isServerSide,
    isBuiltin,
    isOpen,
  });
  const below = isList(written)
    ? written.flatMap((_, index) => mismatchesIn(itemOf(schema), into(index)))
    : Object.keys(isMap(written) ? written : {}).flatMap((key) => mismatchesOfField(schema, key, into(key)));
  const mismatches = [...repeatedItems(schema, visit), ...below, ...missingFields(schema, visit)];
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
  isBuiltin = false,
  path: Path = [],
): SchemaMismatch[] {
  if (surelyFits(schema, written, isBuiltin)) return [];
  const stored = asStored(schema, written);
  return mismatchesIn(schema, { written, stored, path, isServerSide, isBuiltin, isOpen: false });
}
