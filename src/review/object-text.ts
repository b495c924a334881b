/* A whole object as lines of YAML, with what may be a secret hidden. */
import { cached, isList, isMap, mapTexts, mapValues, withValue, type Data } from '../../core/data';
import { mask, type MaskOptions } from '../../core/masking';
import { FIELD } from '../../core/place';
import { hasSecretForm, withoutUrlCredentials } from '../../core/secrets';
import { HIDDEN } from '../../core/text';
import { toYaml } from '../../core/yaml-text';

export interface Line {
  readonly text: string;
  /** Equal for two lines only if what they hide is equal too. */
  readonly key: string;
}

const NUMBERED = /\(hidden\d+\)/g;
const BLOCK = /\(block(\d+)\)$/;

/** A schema is words and patterns that hold no values, apart from its defaults and examples. */
function maskSchema(value: unknown, key: string, options: MaskOptions): unknown {
  if (isList(value)) return value.map((item) => maskSchema(item, key, options));
  if (isMap(value))
    return mapValues(value, (item, name) =>
      key !== 'properties' && /^(default|example)$/.test(name)
        ? mask(item, { ...FIELD, key }, options)
        : maskSchema(item, name, options),
    );
  const isSecret =
    typeof value === 'string' && (hasSecretForm(value) || options.containsSecret?.(value, FIELD));
  return isSecret ? mask(value, { key, holds: 'secret' }, options) : value;
}

function maskObject(object: Data, options: MaskOptions): unknown {
  const versions = isMap(object.spec) ? object.spec.versions : undefined;
  if (object.kind !== 'CustomResourceDefinition' || !versions) return mask(object, FIELD, options);
  const rest = mask(withValue(object, 'spec.versions', undefined), FIELD, options);
  return withValue(rest, 'spec.versions', maskSchema(versions, '', options));
}

/** Every text of several lines is a block, also where YAML would need quotes, so that it is compared line by line. */
function linesOf(value: unknown): string[] {
  const blocks: string[] = [];
  const withoutBlocks = mapTexts(value, (text) =>
    text.includes('\n') || BLOCK.test(text) ? `(block${blocks.push(text) - 1})` : text,
  );
  return toYaml(withoutBlocks)
    .slice(0, -1)
    .split('\n')
    .flatMap((line) => {
      const block = blocks[Number(BLOCK.exec(line)?.[1])];
      if (block === undefined) return line;
      const lead = line.replace(BLOCK, '');
      const indent = ' '.repeat(lead.search(/[^ -]|-\S|$/) + (lead.endsWith('- ') ? 0 : 2));
      const content = block.replace(/\n$/, '').split('\n');
      return [lead + (block.endsWith('\n') ? '|' : '|-'), ...content.map((text) => indent + text)];
    });
}

/** The lines of both sides of a change. A side that does not exist has none. */
export function objectLines(sides: readonly (Data | undefined)[], options: MaskOptions): Line[][] {
  // Each hidden value gets a number, by which a change shows although the value does not.
  const numbers = new Map<string, number>();
  const onHidden = (masked: string, original: string): string => {
    const [shown, originals] = [masked.split('\n'), original.split('\n')];
    const numberOf = (text: string): number => cached(numbers, text, () => numbers.size);
    const sourceOf = (index: number): string =>
      (shown.length === originals.length && originals[index]) || original;
    return shown
      .map((line, index) => line.replace(HIDDEN, () => `(hidden${numberOf(sourceOf(index))})`))
      .join('\n');
  };
  return sides.map((object) =>
    (object ? linesOf(maskObject(object, { ...options, onHidden })) : []).map((key) => ({
      key,
      text: withoutUrlCredentials(key.replace(NUMBERED, HIDDEN)),
    })),
  );
}
