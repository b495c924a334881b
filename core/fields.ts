import * as Type from '@sinclair/typebox';
import type { SchemaOptions, Static, TObject, TProperties, TSchema } from '@sinclair/typebox';
import type { Data } from './data';
import { once } from './read';

/*
 * The vocabulary in which props are declared. No field is a union of schemas, so a wrong value has exactly
 * one error. Beside JSON Schema's own keywords there are two: `expects` says in words what a pattern
 * allows, and `freeForm` marks maps whose keys are all data, those that start with `x-` included.
 */

export type Field<T> = Type.TUnsafe<T>;
export type Optional<T> = Type.TReadonlyOptional<Field<T>>;
export type Defaulted<T> = Optional<T> & { readonly default: T };
export type Props<P extends TProperties> = Readonly<Static<TObject<P>>>;

/** The props after `fill`. A prop that has a default is always set. */
export type Filled<P extends TProperties> = Props<P> & {
  readonly [K in keyof P as P[K] extends { readonly default: unknown } ? K : never]: Static<P[K]>;
};

export interface Form {
  readonly pattern: string;
  readonly expects: string;
}

export const ABSOLUTE_PATH: Form = { pattern: '^/', expects: 'an absolute path' };
export const HOST: Form = { pattern: '^[^\\s/]+$', expects: 'a host name or an address' };
export const ROLE_ARN: Form = {
  pattern: '^arn:aws[a-z-]*:iam::\\d{12}:role/\\S+$',
  expects: 'a role ARN such as arn:aws:iam::111122223333:role/NAME',
};
export const OCTAL_MODE: Form = { pattern: '^0?[0-7]{1,4}$', expects: 'an octal mode such as 0750' };

export function text(description: string, form?: Form | SchemaOptions): Field<string> {
  return Type.Unsafe({ type: 'string', minLength: 1, description, ...form });
}

export function flag(description: string): Field<boolean> {
  return Type.Unsafe({ type: 'boolean', description });
}

export function integer(description: string, minimum?: number): Field<number> {
  return Type.Unsafe({ type: 'integer', description, ...(minimum !== undefined && { minimum }) });
}

export function oneOf<const T extends string>(description: string, values: readonly T[]): Field<T> {
  return Type.Unsafe({ type: 'string', enum: values, description });
}

export function list<T>(description: string, items: Field<T>): Field<readonly T[]> {
  return Type.Unsafe({ type: 'array', items, description });
}

export function texts(description: string, form?: Form): Field<readonly string[]> {
  return list(description, text('', form));
}

export function group<P extends TProperties>(description: string, properties: P): Field<Props<P>> {
  return Type.Unsafe(Type.Object(properties, { description, additionalProperties: false }));
}

export function byName<T>(description: string, entry: Field<T>): Field<Readonly<Record<string, T>>> {
  return Type.Unsafe({ type: 'object', additionalProperties: entry, description });
}

export function stringMap(description: string): Field<Readonly<Record<string, string>>> {
  return Type.Unsafe({
    type: 'object',
    additionalProperties: { type: 'string' },
    freeForm: true,
    description,
  });
}

export function freeForm(description: string): Field<Data> {
  return Type.Unsafe({ type: 'object', freeForm: true, description });
}

/** `true` or `false` may stand for the whole group. */
export function orFlag<T>(field: Field<T>): Field<T | boolean> {
  return Type.Unsafe({ ...field, type: ['boolean', 'object'] });
}

/** A name may stand for the whole group. */
export function orName<T>(field: Field<T>): Field<T | string> {
  return Type.Unsafe({ ...field, type: ['string', 'object'] });
}

export function optional<T>(field: Field<T>): Optional<T> {
  return Type.ReadonlyOptional(field);
}

export function defaulted<T>(field: Field<T>, value: NoInfer<T>): Defaulted<T> {
  return optional({ ...field, default: value }) as Defaulted<T>;
}

const defaultedFields = once((properties: TProperties) =>
  Object.entries<TSchema>(properties).filter(([, field]) => field.default !== undefined),
);

/** Adds the declared defaults, one level deep. A boolean in place of a group gives only the defaults. */
export function fill<P extends TProperties>(
  properties: P,
  userProps: NoInfer<Props<P>> | boolean | undefined,
): Filled<P> {
  const filled: Record<string, unknown> = typeof userProps === 'object' ? { ...userProps } : {};
  for (const [key, field] of defaultedFields(properties)) filled[key] ??= field.default;
  return filled as Filled<P>;
}
