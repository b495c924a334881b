import { getOwn, isList, isMap, put, valueAt, withValue, type Data } from '../data';
import * as read from '../read';
import type { KubeObject } from './object';

const limit = read.optional(read.number);
const fields = read.shape({
  type: read.text,
  nullable: read.flag,
  default: read.anything,
  enum: read.optional(read.list((value) => value)),
  required: read.texts,
  properties: read.map,
  additionalProperties: read.anything,
  items: read.map,
  pattern: read.text,
  format: read.text,
  minimum: limit,
  maximum: limit,
  minItems: limit,
  maxItems: limit,
  minLength: limit,
  maxLength: limit,
});
const validations = read.list(
  read.shape({ rule: read.text, message: read.text, optionalOldSelf: read.flag }),
);

/** Reads one level of a CRD's schema. Deeper levels are read only when an object reaches them. Most are never used. */
export const asSchema = read.once((written: Data) => ({
  ...fields(written),
  keepsUnknownFields: read.flag(written['x-kubernetes-preserve-unknown-fields']),
  isIntOrString: read.flag(written['x-kubernetes-int-or-string']),
  isResource: read.flag(written['x-kubernetes-embedded-resource']),
  /** Whether the items of the list are distinct, and their order does not matter. */
  isUnordered: ['map', 'set'].includes(read.text(written['x-kubernetes-list-type'])),
  listKeys: read.texts(written['x-kubernetes-list-map-keys']),
  validations: validations(written['x-kubernetes-validations']),
}));

export type CrdSchema = ReturnType<typeof asSchema>;

export const ANYTHING = asSchema({ nullable: true, 'x-kubernetes-preserve-unknown-fields': true });
const RESOURCE_FIELDS = ['apiVersion', 'kind', 'metadata'];

/** Undefined for a field that the schema does not know. */
export function fieldOf(schema: CrdSchema, key: string): CrdSchema | undefined {
  if (schema.isResource && RESOURCE_FIELDS.includes(key)) return ANYTHING;
  const written = getOwn(schema.properties, key) ?? schema.additionalProperties;
  if (isMap(written)) return asSchema(written);
  return written === true || schema.keepsUnknownFields ? ANYTHING : undefined;
}

export const itemOf = read.once((schema: CrdSchema): CrdSchema => {
  if (Object.keys(schema.items).length === 0) return ANYTHING;
  const item = asSchema(schema.items);
  return schema.keepsUnknownFields ? { ...item, keepsUnknownFields: true } : item;
});

/** The part of a list item that identifies it in its list. */
export function itemKey({ listKeys }: CrdSchema, item: unknown): unknown {
  return listKeys.length > 0 ? listKeys.map((key) => valueAt(item, [key])) : item;
}

export const defaultedKeys = read.once(({ properties }: CrdSchema) =>
  Object.keys(properties).filter((key) => valueAt(properties, [key, 'default']) !== undefined),
);

/** A value as the API server validates and stores it: without unknown fields and nulls, and with the defaults. */
export function asStored(schema: CrdSchema, written: unknown): unknown {
  const isAbsent = written === undefined || (written === null && !schema.nullable);
  const value = isAbsent ? schema.default : written;
  if (schema === ANYTHING || typeof value !== 'object') return value;
  if (isList(value)) return value.map((item) => asStored(itemOf(schema), item) ?? null);
  if (!isMap(value)) return value;
  const stored = {};
  const absent = defaultedKeys(schema).filter((name) => !Object.hasOwn(value, name));
  for (const key of absent.concat(Object.keys(value))) {
    const field = fieldOf(schema, key);
    const item = field && asStored(field, getOwn(value, key));
    if (item !== undefined) put(stored, key, item);
  }
  return stored;
}

const version = read.shape({
  name: read.text,
  served: read.or(read.flag, true),
  storage: read.flag,
  schema: read.map,
  subresources: read.map,
});
const spec = read.shape({
  group: read.text,
  scope: read.text,
  names: read.shape({ kind: read.text }),
  versions: read.list(version),
});

export const asCrd = read.once((object: KubeObject) => {
  const { group, scope, names, versions } = spec(object.spec);
  const served = versions.filter((version) => version.served).map(({ name }) => `${group}/${name}`);
  return {
    defines: { group, kind: names.kind },
    scope: scope === 'Cluster' ? ('cluster' as const) : ('namespaced' as const),
    versions,
    /** Each `group/version` and `group/version/Kind` that the CRD serves. */
    apis: served.flatMap((version) => [version, `${version}/${names.kind}`]),
  };
});

export type Crd = Readonly<ReturnType<typeof asCrd>>;

export function schemaFor(crd: KubeObject, { apiVersion }: KubeObject): CrdSchema | undefined {
  const { defines, versions } = asCrd(crd);
  const version = versions.find(({ name }) => `${defines.group}/${name}` === apiVersion);
  const written = version?.schema.openAPIV3Schema;
  if (!isMap(written)) return undefined;
  // If the status is a subresource, the API server ignores what an apply says about it.
  const anything = { 'x-kubernetes-preserve-unknown-fields': true };
  const root = version?.subresources.status ? withValue(written, 'properties.status', anything) : written;
  const schema = asSchema(root);
  const required = schema.required.filter((key) => root === written || key !== 'status');
  return { ...schema, required, isResource: true };
}
