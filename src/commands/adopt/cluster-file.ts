import {
  isList,
  isMap,
  mapAt,
  getOwn,
  sameData,
  unlessEmpty,
  valueAt,
  withValue,
  type Data,
} from '../../../core/data';
import { toYaml } from '../../../core/yaml-text';
import type { JsonSchema } from '../../load/config/coerce';

/* How data is written into a cluster file: with nothing that goes without saying. */

const SCHEMA_LINE = '# yaml-language-server: $schema=../node_modules/cdk8s-stowage/schema/cluster.json';

/** Whether a typed prop can hold the value. What it cannot stays in `values` or `parameters`. */
export function fits(field: object, value: unknown): boolean {
  const schema: JsonSchema & { readonly pattern?: string; readonly minimum?: number } = field;
  const { type, items = {}, enum: allowed, pattern = '', minimum = -Infinity } = schema;
  if (allowed) return allowed.includes(value);
  if (type === 'array') return isList(value) && value.every((item) => fits(items, item));
  if (type === 'integer') return Number.isSafeInteger(value) && Number(value) >= minimum;
  if (type === 'boolean') return typeof value === 'boolean';
  return type === 'string' && typeof value === 'string' && value !== '' && new RegExp(pattern).test(value);
}

export function omit<T>(map: Readonly<Record<string, T>>, ...keys: string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}

export function defined(data: Data): Data {
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined));
}

/** Without the keys that are undefined, empty, or only restate the default of their prop. Undefined if none is left. */
export function stated(data: Data, props: Readonly<Record<string, object>> = {}): Data | undefined {
  const isStated = ([key, value]: [string, unknown]): boolean => {
    const fallback = (getOwn(props, key) as JsonSchema | undefined)?.default;
    const isEmpty = (isMap(value) || isList(value)) && !unlessEmpty(value);
    return !isEmpty && (fallback === undefined || !sameData(fallback, value));
  };
  return unlessEmpty(Object.fromEntries(Object.entries(defined(data)).filter(isStated)));
}

/** As the API server stores it: without nulls, empty texts, `false`, and empty maps and lists. */
export function withoutBlanks(value: unknown): unknown {
  if (isList(value)) return unlessEmpty(value.map((item) => withoutBlanks(item) ?? item));
  if (!isMap(value)) return value === null || value === '' || value === false ? undefined : value;
  return stated(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutBlanks(item)])));
}

/** Adds a null for each key that the defaults would bring in. Inside Helm values a null would itself be a value. */
function overriding(lower: Data, upper: Data): Data {
  const removed = Object.keys(lower).filter(
    (key) => !key.startsWith('x-') && getOwn(upper, key) === undefined,
  );
  const kept = Object.entries(upper).map(([key, value]): [string, unknown] => {
    const below = getOwn(lower, key);
    return [key, key !== 'values' && isMap(below) && isMap(value) ? overriding(below, value) : value];
  });
  return Object.fromEntries([...kept, ...removed.map((key) => [key, null] as const)]);
}

/** Keeps the repository's defaults from adding anything to what runs. */
export function withDefaultsOff(defaults: Data, config: Data): Data {
  const paths = [
    'namespaces',
    'components',
    ...(valueAt(config, 'argocd.destination') ? ['argocd.destination'] : []),
  ];
  const override = (result: Data, path: string): Data =>
    withValue(result, path, unlessEmpty(overriding(mapAt(defaults, path), mapAt(config, path))));
  return paths.reduce(override, config);
}

/** The text of a cluster file, with a blank line between its sections and between its components. */
export function clusterText({ namespaces, components, ...cluster }: Data): string {
  const yaml = (data: Data): string => toYaml(data, { sort: false });
  // Each component is written under its real parent, so that block scalars keep their indentation.
  const entries = Object.entries(mapAt(components, [])).map(([name, component], index) => {
    const text = yaml({ components: { [name]: component } });
    return index === 0 ? text : text.slice(text.indexOf('\n') + 1);
  });
  const head = [cluster, defined({ namespaces })].filter(unlessEmpty).map(yaml);
  return `${SCHEMA_LINE}\n${[...head, ...entries].join('\n')}`;
}
