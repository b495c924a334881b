import { canonical, isList, isMap, sameData } from '../../../core/data';
import type { ChartFiles } from './chart-files';

const REFERENCE = /^\$(ref|dynamicRef|recursiveRef)$/;
/** Helm has these drafts built in, and fetches any other draft. */
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/(draft-0[467]\/|draft\/(2019-09|2020-12)\/)?schema#?$/;

function refersOutside(key: string, value: unknown): boolean {
  if (typeof value !== 'string') return false;
  return REFERENCE.test(key) ? !value.startsWith('#') : key === '$schema' && !KNOWN_DRAFT.test(value);
}

type Keyword = readonly [key: string, value: unknown];

function rewritten(schema: unknown, rewrite: (entry: Keyword) => Keyword[]): unknown {
  if (isList(schema)) return schema.map((item) => rewritten(item, rewrite));
  if (!isMap(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema)
      .flatMap(rewrite)
      .map(([key, value]) => [key, rewritten(value, rewrite)]),
  );
}

/** A removed reference allows anything, which these keywords would turn into a refusal. So they are loosened. */
function loosened([key, value]: Keyword): Keyword[] {
  if (key === 'unevaluatedProperties') return [];
  if (!['oneOf', 'not', 'if'].includes(key) || !canonical(value).includes('"$ref"')) return [[key, value]];
  return key === 'oneOf' ? [['anyOf', value]] : [];
}

function localSchema(content: Buffer): Buffer {
  if (content.length === 0) return content;
  try {
    const schema: unknown = JSON.parse(content.toString().replace(/^\ufeff/, ''));
    const withoutOutside = (entry: Keyword): Keyword[] => (refersOutside(...entry) ? [] : [entry]);
    if (sameData(schema, rewritten(schema, withoutOutside))) return content;
    return Buffer.from(JSON.stringify(rewritten(schema, (entry) => withoutOutside(entry).flatMap(loosened))));
  } catch {
    // Helm must refuse this schema too, and must not find a reference in the part that it can read.
    return Buffer.from('{');
  }
}

/** Removes outside references from the schemas, as Helm would follow them to any URL or file of this machine. */
export function withLocalSchemas(files: ChartFiles): ChartFiles {
  const isSchema = (path: string): boolean => /(^|\/)values\.schema\.json$/i.test(path);
  return new Map(
    Array.from(files, ([path, content]) => [path, isSchema(path) ? localSchema(content) : content]),
  );
}
