import { mapValues } from '../../core/data';
import type { ApiSchemas, Definition, Shape } from '../../core/kubernetes/api/schemas';

/** The part of an OpenAPI v3 schema that is read. */
export interface OpenApiSchema {
  readonly $ref?: string;
  readonly allOf?: readonly OpenApiSchema[];
  readonly type?: string;
  readonly format?: string;
  readonly enum?: string[];
  readonly default?: unknown;
  readonly required?: string[];
  readonly properties?: Readonly<Record<string, OpenApiSchema>>;
  readonly items?: OpenApiSchema;
  readonly additionalProperties?: OpenApiSchema;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-list-type'?: string;
  readonly 'x-kubernetes-list-map-keys'?: string[];
  readonly 'x-kubernetes-group-version-kind'?: readonly { group: string; version: string; kind: string }[];
}

/** Types with a decoding of their own. The inside of a CRD's schema is not checked. */
const SCALARS: Readonly<Record<string, string>> = {
  'resource.Quantity': 'quantity',
  'intstr.IntOrString': 'intOrString',
  'meta.v1.Time': 'string',
  'meta.v1.MicroTime': 'string',
  'apiextensions.v1.JSONSchemaProps': 'anything',
};

/** What controllers write. An apply does not set it. */
const UNCHECKED_FIELDS = ['status', 'managedFields'];

/** `io.k8s.api.apps.v1.Deployment` becomes `apps.v1.Deployment`. */
const shortName = (name: string): string =>
  name.replace(/^.*\//, '').replace(/^io\.k8s\.(api\.|[\w-]+\.pkg\.(apis|api|util)\.)?/, '');

/** The schemas of some kinds, each given as `apiVersion kind`, with the types that they use and without descriptions. */
export function compactSchemas(
  schemas: Readonly<Record<string, OpenApiSchema>>,
  wanted: readonly string[],
): Pick<ApiSchemas, 'kinds' | 'types'> {
  const byShortName = new Map(Object.entries(schemas).map(([name, schema]) => [shortName(name), schema]));
  const types: Record<string, Definition> = {};

  function reference(name: string): string {
    if (SCALARS[name]) return SCALARS[name];
    const shape = types[name] ?? compact(byShortName.get(name) ?? {});
    if (typeof shape === 'string') return shape;
    types[name] = shape;
    return name;
  }

  function compact(schema: OpenApiSchema): Shape {
    const { type = 'anything', format = '', properties, items, additionalProperties } = schema;
    const target = schema.$ref ?? schema.allOf?.[0]?.$ref;
    if (target) return reference(shortName(target));
    if (schema['x-kubernetes-int-or-string']) return 'intOrString';
    if (schema['x-kubernetes-preserve-unknown-fields']) return type === 'object' ? 'anyMap' : 'anything';
    if (properties) {
      const fields = mapValues(properties, (field, key) =>
        UNCHECKED_FIELDS.includes(key) ? 'anything' : compact(field),
      );
      return { fields, required: schema.required };
    }
    if (items) {
      const keys = schema['x-kubernetes-list-type'] === 'set' ? [] : schema['x-kubernetes-list-map-keys'];
      return { items: compact(items), keys };
    }
    if (additionalProperties) return { values: compact(additionalProperties) };
    if (schema.enum) return { enum: schema.enum, default: schema.default || undefined };
    if (type === 'object') return 'anyMap';
    return ['int32', 'byte'].includes(format) ? format : type;
  }

  const kinds: Record<string, string> = {};
  for (const [name, schema] of byShortName)
    for (const { group, version, kind } of schema['x-kubernetes-group-version-kind'] ?? []) {
      const key = `${group && `${group}/`}${version} ${kind}`;
      if (wanted.includes(key)) kinds[key] = reference(name);
    }
  return { kinds, types };
}

/** A shape that accepts whatever either of two releases accepts. */
function widen(newer: Shape, older: Shape | undefined): Shape {
  if (typeof newer === 'string' || older === undefined) return newer;
  if (typeof older === 'string') return newer.enum ? older : newer;
  const { fields, required, items, values } = newer;
  const shared = required?.filter((key) => older.required?.includes(key));
  return {
    ...newer,
    fields: fields && {
      ...older.fields,
      ...mapValues(fields, (field, key) => widen(field, older.fields?.[key])),
    },
    required: shared?.length ? shared : undefined,
    items: items && widen(items, older.items),
    values: values && widen(values, older.values),
    enum: newer.enum && [...new Set([...newer.enum, ...(older.enum ?? [])])],
  };
}

/** Schemas that accept whatever either of two releases accepts. */
export function widenSchemas(newer: ApiSchemas, older: ApiSchemas): ApiSchemas {
  const types = mapValues(newer.types, (type, name) => widen(type, older.types[name]) as Definition);
  return { ...newer, kinds: { ...older.kinds, ...newer.kinds }, types: { ...older.types, ...types } };
}
