import { cached, getOwn, mapValues, type Data } from '../../data';
import { once } from '../../read';
import { asSchema, type CrdSchema } from '../crd';
import type { KubeObject } from '../object';

/** A map with `fields`, a list of `items`, a map of any keys to `values`, or text from an `enum`. */
export interface Definition {
  readonly fields?: Readonly<Record<string, Shape>>;
  readonly required?: readonly string[];
  readonly items?: Shape;
  /** The fields that identify an item. None means that the item identifies itself. */
  readonly keys?: readonly string[];
  readonly values?: Shape;
  readonly enum?: readonly string[];
  readonly default?: unknown;
}

/** A definition, or the name of a scalar or of a type. */
export type Shape = Definition | string;

/** What scripts/api-schemas takes from real API servers. */
export interface ApiSchemas {
  /** The newest release of Kubernetes that the schemas know. */
  readonly kubernetes: string;
  /** The name of the type of each `apiVersion kind`. */
  readonly kinds: Readonly<Record<string, string>>;
  readonly types: Readonly<Record<string, Definition>>;
}

const OPEN = { 'x-kubernetes-preserve-unknown-fields': true };
const SCALARS: Readonly<Record<string, Data>> = {
  anything: { ...OPEN, nullable: true },
  anyMap: { ...OPEN, type: 'object' },
  byte: { type: 'string', format: 'byte' },
  int32: { type: 'integer', minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
  intOrString: { 'x-kubernetes-int-or-string': true },
  quantity: { format: 'quantity' },
};

/** Loaded on first use, so that a command that checks no object does not pay for it. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const apiSchemas = (): ApiSchemas => require('../../../imports/api-schemas.json') as ApiSchemas;

/** The newest release of Kubernetes whose fields are all known. */
export const schemasVersion = (): string => apiSchemas().kubernetes;

const expanded = new Map<string, Data>();

/** A shape in the form of a CRD's schema. A built-in kind keeps a null in a map as an empty value. */
function expand(shape: Shape, isBuiltin: boolean): Data {
  if (typeof shape === 'string') {
    const type = getOwn(apiSchemas().types, shape);
    return cached(expanded, shape, () =>
      type ? expand(type, isBuiltin) : (SCALARS[shape] ?? { type: shape }),
    );
  }
  const { fields, required, items, keys, values } = shape;
  if (fields)
    return { type: 'object', required, properties: mapValues(fields, (field) => expand(field, isBuiltin)) };
  if (values)
    return { type: 'object', additionalProperties: { ...expand(values, isBuiltin), nullable: isBuiltin } };
  if (!items) return { type: 'string', ...shape };
  const identity = keys && { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': keys };
  return { type: 'array', items: expand(items, isBuiltin), ...identity };
}

export const isArgocdApi = ({ apiVersion }: KubeObject): boolean => apiVersion.startsWith('argoproj.io/');

/** Undefined for a custom kind. Applications and AppProjects are known too, but their metadata is left open. */
export function builtinSchemaFor(object: KubeObject): CrdSchema | undefined {
  const name = getOwn(apiSchemas().kinds, `${object.apiVersion} ${object.kind}`);
  if (name === undefined) return undefined;
  return isArgocdApi(object) ? withOpenMetadata(expand(name, false)) : asSchema(expand(name, true));
}

const withOpenMetadata = once((schema: Data): CrdSchema => ({ ...asSchema(schema), isResource: true }));

/** The schema of the metadata, which is the same for every kind. */
export const metadataSchema = (): CrdSchema => asSchema(expand('meta.v1.ObjectMeta', true));

/** The schema of an Application's spec, which the template of an ApplicationSet has too. */
export function applicationSpecSchema(): CrdSchema {
  const { kinds, types } = apiSchemas();
  const spec = types[kinds['argoproj.io/v1alpha1 Application'] ?? '']?.fields?.spec ?? 'anything';
  return asSchema(cached(expanded, 'Application.spec', () => expand(spec, false)));
}
