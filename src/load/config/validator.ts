import Ajv from 'ajv';
import type { ValidateFunction } from 'ajv';
import { chartProps, snapshots } from '../../../charts/props/component';
import { ALL_SCHEMAS, type NamedSchema } from './schemas';

/*
 * Compiling takes longer than all the rest of a synth. So the build runs this file, and bundles the compiled
 * validators in its place.
 */

export const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  ownProperties: true,
  strict: false,
  messages: false,
  inlineRefs: false,
  code: { source: true, esm: true },
});

/** The groups that every type with a chart has are compiled once, and referred to. */
const shared = new Map<unknown, string>();
for (const [name, field] of Object.entries({ ...chartProps, snapshots })) {
  if (field.type === 'string') continue;
  ajv.addSchema(field, name);
  shared.set(field, name);
}

for (const schema of ALL_SCHEMAS) {
  const fields = Object.entries(schema.properties ?? {}).map(
    ([key, field]) => [key, shared.has(field) ? { $ref: shared.get(field) } : field] as const,
  );
  ajv.addSchema({ ...schema, properties: Object.fromEntries(fields) }, schema.title);
}

export function validatorFor<T>({ title }: NamedSchema): ValidateFunction<T> {
  return ajv.getSchema(title) as ValidateFunction<T>;
}
