import type { ValueSchema } from './values-schema';

/** Null removes a default, so every value may be one. */
export function withNulls(
  { type, properties, additionalProperties: rest, items, enum: values, description }: ValueSchema,
  isTop = true,
): object {
  const inner = (valueSchema: ValueSchema): object => withNulls(valueSchema, false);
  return {
    // The generator puts it between /** and */ as it is.
    ...(description && {
      description: description.replace(/\*\//g, '* /').replace(/[^\P{C}\n]|[\u2028\u2029]/gu, ' '),
    }),
    ...(type && !values && { type: isTop ? 'object' : [...type, 'null'] }),
    // The generator takes a schema without a type for a map.
    ...(!type && { tsType: 'unknown' }),
    ...(values && { enum: [...new Set([...values, null])] }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, valueSchema]) => [key, inner(valueSchema)]),
      ),
    }),
    ...(rest !== undefined && { additionalProperties: typeof rest === 'boolean' ? rest : inner(rest) }),
    ...(items && { items: inner(items) }),
  };
}

export const typeNameOf = (chart: string): string =>
  `${chart.replace(/(?:^|[^A-Za-z\d]+)(.?)/g, (_, first: string) => first.toUpperCase()).replace(/^(?=\d|$)/, 'Chart')}Values`;

/** With `key`, the type is also that of `values` in the construct of that chart. */
export async function toTypeScript(
  schema: ValueSchema,
  name: string,
  header: string,
  key?: string,
): Promise<string> {
  const { compile } = await import('json-schema-to-typescript');
  const text = await compile(withNulls(schema), name, {
    bannerComment: header,
    unknownAny: true,
    style: { singleQuote: true, endOfLine: 'lf' },
  });
  // An interface does not count as a map, which `values` of any other component is.
  const alias = text.replace(/^export interface (\w+) \{/m, 'export type $1 = {');
  return key === undefined
    ? alias
    : `${alias}\ndeclare global {\n  interface StowageChartValues {\n    ${JSON.stringify(key)}: ${name};\n  }\n}\n`;
}
