import { Environment, EvaluationError, Optional } from '@marcbachmann/cel-js';
import { cached, canonical, compareText, getOwn, isList, isMap, sameData, unique, type Path } from '../data';
import type { FieldChange } from './immutable';
import { asStored, fieldOf, itemKey, itemOf, type CrdSchema } from './crd';

/* A CRD's x-kubernetes-validations. A rule that needs more than plain CEL, such as `quantity()`, gives no verdict. */

type Validation = CrdSchema['validations'][number];

const OLD_SELF = /\boldSelf\b/;
/** Go's patterns are not JavaScript's, and Kubernetes has its own way to escape a field's name. */
const READS_OTHERWISE = /\bmatches\(|\.\w*?__/;
const programs = new Map<string, (variables: object) => unknown>();
let environment: Environment | undefined;

/** With CEL's own integers, and with one order for a list that has none. */
function inCel(schema: CrdSchema | undefined, value: unknown): unknown {
  if (Number.isInteger(value) && schema?.type !== 'number') return BigInt(value as number);
  if (isMap(value))
    return new Map(
      Object.entries(value).map(([key, item]) => [key, inCel(schema && fieldOf(schema, key), item)]),
    );
  if (!isList(value)) return value;
  const items = schema?.isUnordered
    ? value.toSorted((a, b) => compareText(canonical(a), canonical(b)))
    : value;
  return items.map((item) => inCel(schema && itemOf(schema), item));
}

function evaluate({ rule, optionalOldSelf }: Validation, self: unknown, old?: unknown): unknown {
  if (READS_OTHERWISE.test(rule)) return undefined;
  const cel = (environment ??= new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true }));
  try {
    return cached(programs, rule, () => cel.parse(rule))({
      self,
      oldSelf: optionalOldSelf ? Optional.of(old) : old,
    });
  } catch (error) {
    // The API server refuses an object that lacks a field which a rule reads.
    return error instanceof EvaluationError && error.code === 'no_such_key' ? false : undefined;
  }
}

/** The rules at this level of a schema that a stored value breaks, whatever was there before. */
export function brokenValidations(schema: CrdSchema, value: unknown): Validation[] {
  return schema.validations.filter(
    (validation) => !OLD_SELF.test(validation.rule) && evaluate(validation, inCel(schema, value)) === false,
  );
}

/** Of a map, only the fields that the rule names. */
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
  // A rule on a field says nothing when the field comes or goes.
  if (!schema || (before ?? null) === null || (after ?? null) === null || sameData(before, after)) return [];
  const here = schema.validations
    .filter((validation) => OLD_SELF.test(validation.rule))
    .filter((validation) => {
      const old = inCel(schema, before);
      return (
        evaluate(validation, old, old) === true && evaluate(validation, inCel(schema, after), old) === false
      );
    })
    .flatMap((validation) => changesUnder(validation, before, after, path));
  if (isMap(before) && isMap(after))
    return here.concat(
      Object.keys(after).flatMap((key) =>
        refusedBelow(fieldOf(schema, key), getOwn(before, key), getOwn(after, key), [...path, key]),
      ),
    );
  // Only by its keys is an item the same item as before.
  if (!isList(before) || !isList(after) || schema.listKeys.length === 0) return here;
  const earlier = new Map(before.map((item) => [canonical(itemKey(schema, item)), item]));
  return here.concat(
    after.flatMap((item, index) =>
      refusedBelow(itemOf(schema), earlier.get(canonical(itemKey(schema, item))), item, [...path, index]),
    ),
  );
}

/** The changes that a rule such as `self == oldSelf` refuses. */
export function refusedTransitions(schema: CrdSchema, before: unknown, after: unknown): FieldChange[] {
  const changes = refusedBelow(schema, asStored(schema, before), asStored(schema, after), []);
  return unique(changes, ({ path }) => path);
}
