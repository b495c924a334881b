import { isList, isMap, getOwn, sortedEntries, textAt, type Data, type Path } from '../../../core/data';
import type { ChartFiles } from '../../load/helm/chart-files';
import { follow, lineAt } from '../../load/yaml/nodes';
import { parseMap } from '../../load/yaml/parse';
import type { KeysOfChart } from '../../load/helm/chart-keys';

/** The keywords that a type is made from. All others are dropped, so that a chart's schema cannot inject code. */
export interface ValueSchema {
  readonly description?: string;
  readonly type?: readonly string[];
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, ValueSchema>>;
  readonly additionalProperties?: ValueSchema | boolean;
  readonly items?: ValueSchema;
}

const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array'];
const MAX_DEPTH = 12;
/** Charts copy these into objects whole, so their defaults are only some of the keys. */
const OPEN_KEY =
  /(annotations|labels|selector|env|parameters|config|context|resources|affinity|strategy|\.ini)$|^(global|extra|additional|custom)/i;

const textOf = (files: ChartFiles, path: string): string =>
  files
    .get(path)
    ?.toString()
    .replace(/^\ufeff/, '')
    .replaceAll('\r\n', '\n') ?? '';

/** The comment right above a key, or else the one after it. */
function commentsIn(text: string): (path: Path) => string | undefined {
  const [root, lines] = [parseMap(text, { allowDuplicateKeys: true }), text.split('\n')];
  return (path) => {
    const { offset, depth } = follow(root, path);
    if (depth < path.length) return undefined;
    const index = lineAt(text, offset) - 1;
    const indent = /^ */.exec(lines[index] ?? '')?.[0] ?? '';
    const start = lines.slice(0, index).findLastIndex((line) => !line.startsWith(`${indent}#`)) + 1;
    const above = lines.slice(start, index).map((line) => line.replace(/^ *#+ ?(-- )?/, ''));
    return above.join('\n').trim() || /^[^"'#]* # ?(.*)/.exec(lines[index] ?? '')?.[1];
  };
}

function fromSchema(schema: unknown, root: unknown, depth = 0): ValueSchema {
  if (!isMap(schema) || depth > MAX_DEPTH) return {};
  const reference = textAt(schema, '$ref');
  const target = reference?.startsWith('#/')
    ? reference
        .slice(2)
        .split('/')
        .reduce<unknown>((at, key) => (isMap(at) ? getOwn(at, key) : undefined), root)
    : undefined;
  const description = textAt(schema, 'description');
  if (target !== undefined)
    return { ...fromSchema(target, root, depth + 1), ...(description && { description }) };
  const type = [schema.type].flat().filter((item): item is string => TYPES.includes(String(item)));
  // Each of these allows more than the plain keywords say.
  if (type.length === 0 || ['allOf', 'anyOf', 'oneOf', 'patternProperties'].some((key) => key in schema))
    return { description };
  const inner = (item: unknown): ValueSchema => fromSchema(item, root, depth + 1);
  const properties = isMap(schema.properties)
    ? Object.fromEntries(sortedEntries(schema.properties).map(([key, item]) => [key, inner(item)]))
    : undefined;
  const rest = schema.additionalProperties;
  return {
    description,
    type,
    enum:
      isList(schema.enum) && schema.enum.every((item) => item === null || typeof item !== 'object')
        ? schema.enum
        : undefined,
    properties,
    additionalProperties: isMap(rest) ? (!properties && inner(rest)) || true : (rest as boolean | undefined),
    items: type.includes('array') ? inner(schema.items) : undefined,
  };
}

/** The type of a chart's values: its schema, filled up from its values.yaml, its templates and its subcharts. */
export function valuesSchemaOf(files: ChartFiles, keys: KeysOfChart): ValueSchema {
  const commentAt = commentsIn(textOf(files, 'values.yaml'));
  const written = textOf(files, 'values.schema.json');
  const declaredSchema: unknown = written ? JSON.parse(written) : {};

  const build = (value: unknown, declared: ValueSchema | undefined, path: Path): ValueSchema => {
    const description = declared?.description ?? (path.length > 0 ? commentAt(path) : undefined);
    const defaults: Data = isMap(value) ? value : {};
    if (declared?.type && !declared.type.includes('object')) return { ...declared, description };
    if (!declared?.type && !isMap(value)) return { description, type: typesLike(value) };
    const read = keys.keysBelow(path);
    const names = [...Object.keys(defaults), ...Object.keys(declared?.properties ?? {})];
    const isOpen =
      declared?.additionalProperties ??
      (read === 'any' || names.length === 0 || path.some((key) => OPEN_KEY.test(String(key))));
    const allNames = [
      ...new Set([
        ...names,
        ...(read === 'any' || declared?.additionalProperties === false ? [] : read),
        ...(path.length === 0 ? ['global'] : []),
      ]),
    ].sort();
    const properties = Object.fromEntries(
      allNames.map((key) => [
        key,
        build(getOwn(defaults, key), getOwn(declared?.properties, key), [...path, key]),
      ]),
    );
    return {
      description,
      type: declared?.type ?? ['object'],
      properties,
      additionalProperties: allNames.length > 0 ? Boolean(isOpen) : isOpen,
    };
  };
  return build(keys.defaults, fromSchema(declaredSchema, declaredSchema), []);
}

/** A default says little about the type: charts accept a number for a string, and anything where the default is empty. */
function typesLike(value: unknown): string[] | undefined {
  if (typeof value === 'boolean') return ['boolean'];
  if (isList(value)) return value.length > 0 ? ['array'] : undefined;
  return value === null || value === undefined || value === '' ? undefined : ['string', 'number'];
}
