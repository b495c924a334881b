import {
  getOwn,
  isList,
  isMap,
  mapValues,
  sortedEntries,
  textAt,
  valueAt,
  type Path,
} from '../../../core/data';
import type { ChartFiles } from '../../load/helm/chart-files';
import { KeysOfChart } from '../../load/helm/chart-keys';
import { follow, lineAt } from '../../load/yaml/nodes';
import { parseMap } from '../../load/yaml/parse';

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

/** The comment right above a key, or else the comment after it. */
function commentsIn(text: string): (path: Path) => string | undefined {
  const [root, lines] = [parseMap(text, { lenient: true }), text.split('\n')];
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
  const target = reference?.startsWith('#/') ? valueAt(root, reference.slice(2).split('/')) : undefined;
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
  const isScalar = (item: unknown): boolean => item === null || typeof item !== 'object';
  return {
    description,
    type,
    enum: isList(schema.enum) && schema.enum.every(isScalar) ? schema.enum : undefined,
    properties,
    additionalProperties: isMap(rest) ? (!properties && inner(rest)) || true : (rest as boolean | undefined),
    items: type.includes('array') ? inner(schema.items) : undefined,
  };
}

/** The type of a chart's values: its schema, filled up from its values.yaml, its templates and its subcharts. */
export function valuesSchemaOf(files: ChartFiles): ValueSchema {
  const keys = new KeysOfChart(files);
  const commentAt = commentsIn(textOf(files, 'values.yaml'));
  const written = textOf(files, 'values.schema.json');
  const declaredSchema: unknown = written ? JSON.parse(written) : {};

  const build = (value: unknown, declared: ValueSchema | undefined, path: Path): ValueSchema => {
    const description = declared?.description ?? (path.length > 0 ? commentAt(path) : undefined);
    const defaults = isMap(value) ? value : {};
    if (declared?.type && !declared.type.includes('object')) return { ...declared, description };
    if (!declared?.type && !isMap(value)) return { description, type: typesLike(value) };
    const read = keys.keysBelow(path);
    const names = new Set(Object.keys({ ...defaults, ...declared?.properties }));
    const isOpen =
      declared?.additionalProperties ??
      (read === 'any' || names.size === 0 || path.some((key) => OPEN_KEY.test(String(key))));
    if (read !== 'any' && declared?.additionalProperties !== false) for (const key of read) names.add(key);
    if (path.length === 0) names.add('global');
    const child = (key: string): ValueSchema =>
      build(getOwn(defaults, key), getOwn(declared?.properties, key), [...path, key]);
    return {
      description,
      type: declared?.type ?? ['object'],
      properties: Object.fromEntries([...names].sort().map((key) => [key, child(key)])),
      additionalProperties: names.size > 0 ? Boolean(isOpen) : isOpen,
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

/** A null removes a default, so every value may be null. */
export function withNulls(schema: ValueSchema): object {
  const { type, properties, additionalProperties: rest, items, enum: values, description } = schema;
  return {
    // The generator puts it between /** and */ as it is.
    ...(description && {
      description: description.replace(/\*\//g, '* /').replace(/[^\P{C}\n]|[\u2028\u2029]/gu, ' '),
    }),
    ...(type && !values && { type: [...type, 'null'] }),
    // The generator treats a schema without a type as a map.
    ...(!type && { tsType: 'unknown' }),
    ...(values && { enum: [...new Set([...values, null])] }),
    ...(properties && { properties: mapValues(properties, withNulls) }),
    ...(rest !== undefined && { additionalProperties: typeof rest === 'boolean' ? rest : withNulls(rest) }),
    ...(items && { items: withNulls(items) }),
  };
}

const typeNameOf = (chart: string): string =>
  `${chart.replace(/(?:^|[^A-Za-z\d]+)(.?)/g, (_, first: string) => first.toUpperCase()).replace(/^(?=\d|$)/, 'Chart')}Values`;

/** `isPlain` says that the chart has a construct and no wrapper. The construct's `values` then get this type too. */
export async function toTypeScript(schema: ValueSchema, chart: string, isPlain: boolean): Promise<string> {
  const name = typeNameOf(chart);
  const { compile } = await import('json-schema-to-typescript');
  const text = await compile({ ...withNulls(schema), type: 'object' }, name, {
    bannerComment: '',
    unknownAny: true,
    style: { singleQuote: true, endOfLine: 'lf' },
  });
  // TypeScript does not accept an interface as a map, and the `values` of any other component must be a map.
  const alias = text.replace(/^export interface (\w+) \{/m, 'export type $1 = {');
  const global = `declare global {\n  interface StowageChartValues {\n    ${JSON.stringify(chart)}: ${name};\n  }\n}\n`;
  return isPlain ? `${alias}\n${global}` : alias;
}
