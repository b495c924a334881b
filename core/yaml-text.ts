import {
  DEFAULT_SCALAR_STYLE_RULES,
  defineScalarTag,
  dump,
  DUMP_SCHEMA,
  SCALAR_STYLE,
  type ScalarLayout,
  type ScalarTagDefinition,
} from 'js-yaml';
import { compareText, isList, type Data } from './data';

const INTEGER_TAG = 'tag:yaml.org,2002:int';
const STRING_TAG = 'tag:yaml.org,2002:str';
const LEADING_KEYS = ['apiVersion', 'group', 'kind', 'metadata', 'name', 'namespace'];
const RANKS = new Map(LEADING_KEYS.map((key, rank) => [key, rank]));

/** Go's parser drops underscores and takes upper-case prefixes, so it sees numbers where js-yaml sees strings. */
const GO_NUMBER = /^[-+]?(0[xob][-+]?[\da-f]+|(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?)$/i;
/** Matches what is a line break only in YAML 1.1, and white space that an editor or Go would drop from a block scalar. */
const NEEDS_ESCAPES = /[\u0085\u2028\u2029]|^\s[^]*\n|^\n|[ \t]\n|\n\n$/;

/** A host, a path or a name with a separator, or an amount of bytes. No parser takes one for a number, a boolean or null. */
const SURELY_PLAIN = /^([a-z][a-z\d]*[-./][-./a-z\d]*|\d+[KMGT]i)$/;

/** js-yaml tests a scalar with patterns that overflow the stack at about 1.6 million characters. */
const LONG_TEXT = 500_000;
/** The characters that must be escaped in YAML but not in JSON. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

const integerTag = DUMP_SCHEMA.lookupScalarTag(INTEGER_TAG) as ScalarTagDefinition;
const schema = DUMP_SCHEMA.withTags(
  defineScalarTag(INTEGER_TAG, {
    ...integerTag,
    identify: (value: unknown) => typeof value === 'bigint' || integerTag.identify(value),
    represent: String,
  }),
);

function quoteForGo(layout: ScalarLayout): void {
  const { tag, value } = layout.node;
  if (tag !== STRING_TAG) return;
  if (NEEDS_ESCAPES.test(value) || GO_NUMBER.test(value.replaceAll('_', ''))) {
    layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
  }
}

const options = {
  schema,
  scalarStyleRules: [quoteForGo, ...Object.values(DEFAULT_SCALAR_STYLE_RULES)],
  lineWidth: -1,
  quoteStyle: 'double',
} as const;

/**
 * js-yaml decides how each key and scalar is written, and its answer is cached, as many clusters repeat the same few
 * thousand. Maps and lists are laid out in this file, because `dump` takes three times as long on whole objects.
 */
function remembered<T>(write: (value: T) => string): (value: T, indent: string) => string {
  const known = new Map<T, { readonly text: string; readonly hasLines: boolean }>();
  return (value, indent) => {
    let entry = known.get(value);
    if (entry === undefined) {
      if (known.size > 20_000) known.clear();
      const text = write(value);
      known.set(value, (entry = { text, hasLines: text.includes('\n') }));
    }
    return entry.hasLines ? entry.text.replace(/\n(?=[^\n])/g, `\n${indent}`) : entry.text;
  };
}

function quotedIfLong(value: unknown): string | undefined {
  if (typeof value !== 'string' || value.length < LONG_TEXT) return undefined;
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(UNPRINTABLE, escape);
}

const keyText = remembered((key: string) => {
  const quoted = quotedIfLong(key);
  return quoted ? `? ${quoted}\n:` : dump({ [key]: 0 }, options).slice(0, -' 0\n'.length);
});
const scalarText = remembered((value: unknown) => {
  const isPlain = typeof value === 'string' && value.length < LONG_TEXT && SURELY_PLAIN.test(value);
  return isPlain ? value : (quotedIfLong(value) ?? dump([value], options).slice('- '.length, -1));
});

function compareKeys(a: string, b: string): number {
  return (RANKS.get(a) ?? RANKS.size) - (RANKS.get(b) ?? RANKS.size) || compareText(a, b);
}

/** Writes a map or a list, and indents every line but the first. A scalar, `{}` and `[]` give an empty string. */
function blockText(value: unknown, indent: string, sort: boolean): string {
  if (typeof value !== 'object' || value === null) return '';
  const inner = `${indent}  `;
  const [nextLine, innerLine] = [`\n${indent}`, `\n${inner}`];
  let text = '';
  const add = (lead: string, separator: string, item: unknown): void => {
    const block = blockText(item, inner, sort);
    text += (text && nextLine) + lead + (block ? separator + block : ` ${inlineText(item, indent)}`);
  };
  if (isList(value)) for (const item of value) add('-', ' ', item);
  else {
    for (const key of sort ? Object.keys(value).sort(compareKeys) : Object.keys(value)) {
      const item = (value as Data)[key];
      if (item !== undefined) add(keyText(key, indent), innerLine, item);
    }
  }
  return text;
}

function inlineText(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null) return scalarText(value ?? null, indent);
  return isList(value) ? '[]' : '{}';
}

/** YAML that Helm, Argo CD and Kubernetes read back as the same data. Keys are sorted unless told otherwise. */
export function toYaml(value: unknown, { sort = true }: { readonly sort?: boolean } = {}): string {
  return `${blockText(value, '', sort) || inlineText(value, '')}\n`;
}
