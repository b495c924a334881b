import { formatPath, getOwn, isList, isMap, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';

/** The parameters that a generator produces for one Application. */
export type Params = Record<string, unknown>;

export interface SetText {
  readonly text: string;
  readonly path: Path;
}

/** Fills in plain `{{name}}` templates, or Go templates. It throws an InputError where the controller would fail. */
export interface Engine {
  fill(fields: readonly SetText[], parameters: Params): Promise<readonly string[]>;
  /** Leaves a string unchanged if it needs a parameter that is not known yet. */
  fillIfKnown(field: SetText, parameters: Params): Promise<string>;
  /** Announces work that will lead to more templates, so that the engine can wait and run them in one batch. */
  expect(work: Promise<unknown>): void;
}

export const isTemplate = (text: string): boolean => text.includes('{{');

export function templateError(field: SetText | undefined, reason: string, hint: string): InputError {
  const where = field ? `The template in ${formatPath(field.path)}` : 'A template of the ApplicationSet';
  return new InputError(`${where} fails: ${reason}.`, hint);
}

/** A copy with each string and key replaced. As in the controller, a key whose value is null is dropped. */
function mapFields(value: unknown, path: Path, replace: (field: SetText) => string): unknown {
  if (typeof value === 'string') return replace({ text: value, path });
  if (isList(value)) return value.map((item, index) => mapFields(item, [...path, index], replace));
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return Object.fromEntries(
    entries.map(([key, item]) => [replace({ text: key, path }), mapFields(item, [...path, key], replace)]),
  );
}

export function templatesIn(value: unknown, path: Path): SetText[] {
  const fields: SetText[] = [];
  mapFields(value, path, (field) => {
    if (isTemplate(field.text)) fields.push(field);
    return field.text;
  });
  return fields;
}

/** Replaces each template in `value`. `texts` are the filled-in templates, in the order of `templatesIn(value)`. */
export function withResults(value: unknown, texts: readonly string[]): unknown {
  let next = 0;
  return mapFields(value, [], ({ text }) => (isTemplate(text) ? (texts[next++] ?? text) : text));
}

function fillPlain(field: SetText, parameters: Params): string {
  const { text } = field;
  const hasTag = (line: string): boolean => isTemplate(line) && line.includes('}}', line.indexOf('{{') + 2);
  if (!text.split('\n').some(hasTag)) return text;
  let filled = '';
  let position = 0;
  for (let start; (start = text.indexOf('{{', position)) !== -1;) {
    const end = text.indexOf('}}', start + 2);
    if (end === -1) throw templateError(field, 'a {{ is not closed', 'Close it with }}.');
    const name = text.slice(start + 2, end).trim();
    const value = name === '' ? undefined : getOwn(parameters, name);
    filled += text.slice(position, start) + (typeof value === 'string' ? value : text.slice(start, end + 2));
    position = end + 2;
  }
  return filled + text.slice(position);
}

/** Without `goTemplate`, `{{name}}` is replaced if there is such a parameter, and stays otherwise. */
export const PLAIN_ENGINE: Engine = {
  fill: (fields, parameters) => Promise.resolve(fields.map((field) => fillPlain(field, parameters))),
  fillIfKnown: (field, parameters) => Promise.resolve(fillPlain(field, parameters)),
  expect: () => undefined,
};
