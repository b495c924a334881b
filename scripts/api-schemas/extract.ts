import { mapAt, mapsAt, textAt, textsAt, withValue, type Path } from '../../core/data';
import type { ApiSchemas, Definition, Shape } from '../../core/kubernetes/api/schemas';
import { compactSchemas, type OpenApiSchema } from './compact';

export interface Server {
  send(method: string, path: string, body?: unknown): Promise<{ readonly body: unknown }>;
}

/** Kinds that programs write, and people do not. */
const MACHINE_KINDS =
  /Review$|^(Binding|Event|ControllerRevision|CSINode|CSIStorageCapacity|VolumeAttachment|ResourceSlice|IPAddress)$/;

/** The server's OpenAPI schemas, and for each `apiVersion kind` the path at which such an object is created. */
async function discover(
  server: Server,
): Promise<{ schemas: Record<string, OpenApiSchema>; collections: Map<string, string> }> {
  const get = async (path: string): Promise<unknown> => (await server.send('GET', path)).body;
  const schemas = {};
  const collections = new Map<string, string>();
  for (const base of Object.keys(mapAt(await get('/openapi/v3'), 'paths')).sort()) {
    if (!/^(api|apis\/[^/]+)\/v\d\w*$/.test(base)) continue;
    Object.assign(schemas, mapAt(await get(`/openapi/v3/${base}`), 'components.schemas'));
    for (const resource of mapsAt(await get(`/${base}`), 'resources')) {
      const [name = '', kind = ''] = [textAt(resource, 'name'), textAt(resource, 'kind')];
      if (name.includes('/') || MACHINE_KINDS.test(kind) || !textsAt(resource, 'verbs').includes('create'))
        continue;
      const path = `/${base}${resource.namespaced ? '/namespaces/default' : ''}/${name}`;
      collections.set(`${base.replace(/^apis?\//, '')} ${kind}`, path);
    }
  }
  return { schemas, collections };
}

/** Puts a value at a path, and makes the lists and maps on the way. */
function nested([step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  return typeof step === 'number' ? [nested(rest, value)] : { [step]: nested(rest, value) };
}

/**
 * The OpenAPI document calls fields required that the server fills in, and lists values for fields that it does not
 * check. So each such statement is put to the server in a dry run, and is kept only if the server objects to the field.
 */
async function keepEnforced(
  server: Server,
  { kinds, types }: Pick<ApiSchemas, 'kinds' | 'types'>,
  collections: ReadonlyMap<string, string>,
): Promise<Record<string, Definition>> {
  const enforced: Record<string, Definition> = {};

  async function objectsTo(key: string, path: Path, value: unknown): Promise<boolean> {
    const [apiVersion, kind] = key.split(' ');
    const body = value === undefined ? nested(path.slice(0, -1), {}) : nested(path, value);
    const object = withValue({ ...(body as object), apiVersion, kind }, 'metadata.name', 'probe');
    const { body: answer } = await server.send('POST', `${collections.get(key)}?dryRun=All`, object);
    // The server's paths leave out some steps, so only the last one is compared.
    const field = String(path.findLast((step) => typeof step === 'string')).toLowerCase();
    return mapsAt(answer, 'details.causes').some(
      (cause) =>
        textAt(cause, 'field')
          ?.toLowerCase()
          .split('.')
          .at(-1)
          ?.replace(/\[0\]$/, '') === field,
    );
  }

  async function probe(shape: Shape, key: string, path: Path): Promise<Shape> {
    if (typeof shape === 'string') {
      const type = types[shape];
      if (type && !enforced[shape]) enforced[shape] = (await probe(type, key, path)) as Definition;
      return shape;
    }
    if (shape.items) return { ...shape, items: await probe(shape.items, key, [...path, 0]) };
    if (shape.values) return { ...shape, values: await probe(shape.values, key, [...path, 'key']) };
    if (shape.enum) {
      if (!(await objectsTo(key, path, 'Unheard'))) return 'string';
      // An objection to an absent value comes from another rule, which the empty value would meet too.
      const refusesEmpty = (await objectsTo(key, path, '')) && !(await objectsTo(key, path, undefined));
      return refusesEmpty ? shape : { ...shape, enum: [...shape.enum, ''] };
    }
    const fields: Record<string, Shape> = {};
    const required: string[] = [];
    for (const [name, field] of Object.entries(shape.fields ?? {})) {
      fields[name] = await probe(field, key, [...path, name]);
      if (shape.required?.includes(name) && (await objectsTo(key, [...path, name], undefined)))
        required.push(name);
    }
    return { fields, required: required.length > 0 ? required : undefined };
  }

  // A type is probed where it first occurs. The server checks these kinds most thoroughly.
  const first = ['v1 PersistentVolumeClaim', 'v1 PodTemplate', 'v1 PersistentVolume'];
  for (const key of [...first, ...Object.keys(kinds).sort()]) {
    const name = kinds[key] ?? '';
    // A CRD's schema is enforced as it is.
    if (key.startsWith('argoproj.io/'))
      enforced[name] = withValue(types[name] ?? {}, 'fields.operation', 'anyMap');
    else await probe(name, key, []);
  }
  return enforced;
}

/** The schemas of every kind that a running API server serves, which should include Argo CD's. */
export async function extractSchemas(server: Server): Promise<ApiSchemas> {
  const { schemas, collections } = await discover(server);
  const compact = compactSchemas(schemas, [...collections.keys()]);
  const version = textAt((await server.send('GET', '/version')).body, 'gitVersion') ?? '';
  return {
    kubernetes: version.replace(/^v(\d+\.\d+).*/, '$1'),
    kinds: compact.kinds,
    types: await keepEnforced(server, compact, collections),
  };
}
