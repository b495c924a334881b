import { formatPath, isList, isMap, listAt, textAt, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { toData } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import { withFloats, type SetContext } from './context';
import type { Params } from './engine';

/** Reads YAML from outside the ApplicationSet's file. An error gets no `line`, which would point into that file. */
export function readEmbedded(what: string, read: () => string): unknown {
  try {
    const [first] = parseYaml(read(), { lenient: true });
    return first ? toData(first) : null;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const where = error.line === undefined ? what : `Line ${error.line} of ${what}`;
    throw new InputError(`${where} cannot be used. ${error.message}`, error.hint);
  }
}

export function asElements(value: unknown, what: string): Params[] {
  const items = value ?? [];
  if (isList(items) && items.every((item) => item === null || isMap(item)))
    return items.map((item) => withFloats(item ?? {}) as Params);
  throw new InputError(`${what} must hold a list of maps.`, 'Write each item as `- key: value`.');
}

function asPlain(element: Data, path: Path): Params {
  const entries = Object.entries(element).flatMap(([key, value]): [string, unknown][] =>
    key === 'values' && isMap(value)
      ? Object.entries(value).map(([name, item]) => [`values.${name}`, item])
      : [[key, value]],
  );
  const wrongKey = entries.find(([key, value]) => typeof value !== 'string' || key === 'values')?.[0];
  if (wrongKey === undefined) return Object.fromEntries(entries);
  throw new InputError(
    `${formatPath([...path, wrongKey])} must be ${wrongKey === 'values' ? 'a map' : 'text'}, as the ApplicationSet has no goTemplate.`,
    'Quote numbers and booleans, or set goTemplate: true.',
  );
}

export function listParameters(list: Data, path: Path, { goTemplate }: SetContext): Params[] {
  const [inline, embedded] = [formatPath([...path, 'elements']), formatPath([...path, 'elementsYaml'])];
  const elements = asElements(listAt(list, 'elements'), inline);
  const more = readEmbedded(embedded, () => textAt(list, 'elementsYaml') ?? '');
  if (goTemplate) return [...elements, ...asElements(more, embedded)];
  const flatElements = elements.map((element, index) => asPlain(element, [...path, 'elements', index]));
  return [...flatElements, ...asElements(more, embedded)];
}
