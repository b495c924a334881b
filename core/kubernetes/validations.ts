import { Environment, EvaluationError, Optional } from '@marcbachmann/cel-js';
import { cached, canonical, compareText, getOwn, isList, isMap, sameData, unique, type Path } from '../data';
import { asStored, fieldOf, itemKey, itemOf, type CrdSchema } from './crd';
import type { FieldChange } from './immutable';

/* Evaluates x-kubernetes-validations. A rule that needs more than plain CEL, such as `quantity()`, is unchecked. */

type Validation = CrdSchema['validations'][number];

const OLD_SELF = /\boldSelf\b/;
/** Go's patterns differ from JavaScript's, and Kubernetes escapes field names with `__`. Such rules are unchecked. */
const UNSUPPORTED = /\bmatches\(|\.\w*?__/;
const programs = new Map<string, (variables: object) => unknown>();
let environment: Environment | undefined;

/** Converts a value for CEL. Integers become BigInts, and an unordered list is sorted so that it compares as equal. */
function toCel(schema: CrdSchema | undefined, value: unknown): unknown {
  if (Number.isInteger(value) && schema?.type !== 'number') return BigInt(value as number);
  if (isMap(value))
    return new Map(
      Object.entries(value).map(([key, item]) => [key, toCel(schema && fieldOf(schema, key), item)]),
    );
  if (!isList(value)) return value;
  const items = schema?.isUnordered
    ? value.toSorted((a, b) => compareText(canonical(a), canonical(b)))
    : value;
  return items.map((item) => toCel(schema && itemOf(schema), item));
}

function evaluate({ rule, optionalOldSelf }: Validation, self: unknown, oldValue?: unknown): unknown {
  if (UNSUPPORTED.test(rule)) return undefined;
  const cel = (environment ??= new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true }));
  try {
    return cached(programs, rule, () => cel.parse(rule))({
      self,
      oldSelf: optionalOldSelf ? Optional.of(oldValue) : oldValue,
    });
  } catch (error) {
    // The API server refuses an object that lacks a field which a rule reads.
    return error instanceof EvaluationError && error.code === 'no_such_key' ? false : undefined;
  }
}

/** The rules at this level of the schema that a stored value breaks. Rules that read `oldSelf` are left out. */
export function brokenValidations(schema: CrdSchema, value: unknown): Validation[] {
  return schema.validations.filter(
    (validation) => !OLD_SELF.test(validation.rule) && evaluate(validation, toCel(schema, value)) === false,
  );
}

/** The changes that a broken rule is about: the changed fields that the rule refers to, or else the whole value. */
function changesUnder({ rule }: Validation, before: unknown, after: unknown, path: Path): FieldChange[] {
  const named = [...rule.matchAll(/[sS]elf\.\??(\w+)/g)].flatMap(([, key = '']) =>
    isMap(before) && isMap(after) && !sameData(getOwn(before, key), getOwn(after, key))
      ? { path: [...path, key].join('.'), before: getOwn(before, key), after: getOwn(after, key) }
      : [],
  );
  return named.length > 0 ? named : [{ path: path.join('.'), before, after }];
}

function refusedBelow(
  schema: CrdSchema | undefined,
  before: unknown,
  after: unknown,
  path: Path,
): FieldChange[] {
  // Kubernetes runs no transition rule on a field that is added or removed.
  const isAbsent = (value: unknown): boolean => value === undefined || value === null;
  if (!schema || isAbsent(before) || isAbsent(after) || sameData(before, after)) return [];
  const isRefusedBy = (validation: Validation): boolean => {
    if (!OLD_SELF.test(validation.rule)) return false;
    const oldValue = toCel(schema, before);
    const held = evaluate(validation, oldValue, oldValue) === true;
    return held && evaluate(validation, toCel(schema, after), oldValue) === false;
  };
  const refused = schema.validations
    .filter(isRefusedBy)
    .flatMap((broken) => changesUnder(broken, before, after, path));
  if (isMap(before) && isMap(after)) {
    for (const [key, value] of Object.entries(after))
      refused.push(...refusedBelow(fieldOf(schema, key), getOwn(before, key), value, [...path, key]));
  }
  // A list item can be paired with its previous version only by the keys of the list.
  if (isList(before) && isList(after) && schema.listKeys.length > 0) {
    const keyOf = (item: unknown): string => canonical(itemKey(schema, item));
    const oldItems = new Map(before.map((item) => [keyOf(item), item]));
    for (const [index, item] of after.entries())
      refused.push(...refusedBelow(itemOf(schema), oldItems.get(keyOf(item)), item, [...path, index]));
  }
  return refused;
}

/** The changes that a rule such as `self == oldSelf` refuses. */
export function refusedTransitions(schema: CrdSchema, before: unknown, after: unknown): FieldChange[] {
  const changes = refusedBelow(schema, asStored(schema, before), asStored(schema, after), []);
  return unique(changes, ({ path }) => path);
}
