import { canonical, mapsAt, textAt, valueAt, withValue, type Data, type Path } from '../../../core/data';
import type { Resource } from '../../../core/model/resource';
import type { FieldChange } from '../../../systems/common/references';
import type { ObjectChange } from '../move';
import type { Subject } from './subject';

const TEMPLATE = ['spec', 'template'];
const NAME = [...TEMPLATE, 'metadata', 'name'];
/**
 * The key that is added to the elements of a list generator, if their existing key sets more than the Application's
 * name.
 */
const OWN_KEY = 'applicationName';

/** A template's name with one plain parameter, such as `prod-{{ .name }}`. */
interface NamePattern {
  readonly prefix: string;
  readonly key: string;
  readonly suffix: string;
}

interface Element {
  readonly at: Path;
  readonly data: Data;
}

function patternOf(template: string): NamePattern | undefined {
  const [, prefix = '', key, suffix = ''] = /^([^{]*)\{\{ *\.?(\w+) *\}\}([^{]*)$/.exec(template) ?? [];
  return key === undefined ? undefined : { prefix, key, suffix };
}

/**
 * The elements of the set's list generators. Undefined if it has another generator, or elements that are not written
 * out.
 */
function elementsOf({ object }: Resource): Element[] | undefined {
  const generators = mapsAt(object, 'spec.generators');
  const isPlain = (generator: Data): boolean =>
    Object.keys(generator).join() === 'list' && Object.keys(generator.list ?? {}).join() === 'elements';
  if (!generators.every(isPlain)) return undefined;
  return generators.flatMap((generator, index) =>
    mapsAt(generator, 'list.elements').map((data, position) => ({
      at: ['spec', 'generators', index, 'list', 'elements', position],
      data,
    })),
  );
}

function isUsedElsewhere({ object }: Resource, key: string): boolean {
  const rest = withValue(object, NAME, undefined);
  const actions = canonical([valueAt(rest, TEMPLATE), valueAt(rest, 'spec.templatePatch')])
    .split('{{')
    .slice(1);
  return actions.some((action) => action.split('}}', 1)[0]?.split(/\W/).includes(key));
}

const usesGoTemplate = ({ object }: Resource): boolean => valueAt(object, 'spec.goTemplate') === true;

/** The edit of a set whose names come from the elements of a list. */
function listFields(
  subject: Subject,
  set: Resource,
  pins: readonly FieldChange[],
): FieldChange[] | undefined {
  const template = textAt(set.object, NAME) ?? '';
  const [pattern, elements] = [patternOf(template), elementsOf(set)];
  if (!pattern || !elements || valueAt(set.object, 'spec.templatePatch') !== undefined) return undefined;
  const { prefix, key, suffix } = pattern;
  const { from, to } = subject;
  const nameOf = ({ data }: Element): string => prefix + (textAt(data, [key]) ?? '') + suffix;
  const renamed = elements.find((element) => nameOf(element) === from);
  if (!renamed || elements.some(({ data }) => textAt(data, [key]) === undefined)) return undefined;

  const value = to.slice(prefix.length, to.length - suffix.length);
  const fits = value !== '' && prefix + value + suffix === to;
  if (fits && pins.length === 0 && !isUsedElsewhere(set, key)) return [{ path: [...renamed.at, key], value }];
  if (elements.some(({ data }) => OWN_KEY in data) || pins.some(({ path }) => path.at(-1) !== 'releaseName'))
    return undefined;
  return [
    ...elements.map((element) => ({
      path: [...element.at, OWN_KEY],
      value: element === renamed ? to : nameOf(element),
    })),
    { path: NAME, value: `{{${usesGoTemplate(set) ? '.' : ''}${OWN_KEY}}}` },
    ...pins.map(({ path }) => ({ path: [...TEMPLATE, ...path], value: template })),
  ];
}

function hintFor({ from, to }: Subject, set: Resource): string {
  const template = textAt(set.object, NAME) ?? '';
  const origin = `${set.target} makes the name from "${template}".`;
  const keep =
    'Everything else must stay as it is, also the namespace and the names of the other Applications.';
  const [, expression] = /^\{\{([^{}]+)\}\}$/.exec(template) ?? [];
  if (usesGoTemplate(set) && expression !== undefined) {
    const exception = `{{ if eq (${expression.trim()}) "${from}" }}${to}{{ else }}${template}{{ end }}`;
    return `${origin} Set spec.template.metadata.name to '${exception}', and write '${template}' wherever the old name must stay. ${keep}`;
  }
  const readsGit = canonical(valueAt(set.object, 'spec.generators')).includes('"git":');
  const source = readsGit
    ? 'the folder, or the value in the file, that its Git generator reads'
    : 'the parameter';
  return `${origin} Change ${source}, or leave ${from} out of the generator and add a list with one element and a template of its own. ${keep}`;
}

/**
 * Edits the ApplicationSet if its names come from a simple list. Otherwise it tells the user what the generated
 * Application must become.
 */
export function renameInSet(subject: Subject, set: Resource, pins: readonly FieldChange[]): ObjectChange {
  const { application, from, to } = subject;
  const inTemplate = pins.map(({ path, value }) => ({ path: [...TEMPLATE, ...path], value }));
  const fields =
    textAt(set.object, NAME) === from
      ? [{ path: NAME, value: to }, ...inTemplate]
      : listFields(subject, set, pins);
  if (fields) return { action: 'edit', resource: set, fields };
  const name = { path: ['metadata', 'name'], value: to };
  return { action: 'edit', resource: application, fields: [name, ...pins], hint: hintFor(subject, set) };
}
