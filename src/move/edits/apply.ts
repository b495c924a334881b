/* Writes the edit of one object into its declaration and its patches. */
import {
  listAt,
  pointerSteps,
  sameData,
  textAt,
  valueAt,
  withValue,
  type Data,
  type Path,
} from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { FieldChange } from '../../../systems/common/references';
import { withoutSeparator } from '../../edit/documents';
import { NotEditable } from '../../edit/draft';
import { isEmpty, rewriteYaml } from '../../edit/rewrite';
import { isJson, print, styleOf } from '../../edit/yaml';
import { fieldsBetween, withField, type ObjectEdit } from './changes';
import { describeObject } from './instructions';
import {
  settingIn,
  valueIn,
  withoutAffixes,
  type Affixes,
  type Layer,
  type ObjectSource,
  type Overlay,
} from './layers';

const NAME = ['metadata', 'name'];

function bareName(name: string, affixes?: Affixes): string {
  const bare = withoutAffixes(name, affixes);
  if (bare !== undefined) return bare;
  throw new NotEditable(
    `Kustomize gives each name the form ${affixes?.join('NAME')}, which ${name} does not have.`,
  );
}

/** Kustomize has made `output` of `stated` by a prefix or a suffix, and will do the same to the new value. */
function toWrite(
  { path, value }: FieldChange,
  stated: unknown,
  output: unknown,
  { affixes }: ObjectSource,
): unknown {
  if (typeof value !== 'string' || typeof stated !== 'string' || typeof output !== 'string') return value;
  const start = output.indexOf(stated);
  if (start === -1 || !/name$/i.test(String(path.at(-1)))) return value;
  const found: Affixes | undefined =
    withoutAffixes(output, affixes) === stated
      ? affixes
      : [output.slice(0, start), output.slice(start + stated.length)];
  return sameData(path, NAME) ? bareName(value, found) : (withoutAffixes(value, found) ?? value);
}

/** An operation starts at the first map that is missing. Both Kustomize and Stowage provide `annotations`. */
function operationFor(object: KubeObject, { path, value }: FieldChange, overlay?: Overlay): Data {
  const missing = path.findIndex((_, at) => valueAt(object, path.slice(0, at + 1)) === undefined);
  const isAnnotation = sameData(path.slice(0, 2), ['metadata', 'annotations']);
  const steps = missing === -1 || isAnnotation ? path : path.slice(0, missing + 1);
  const pointer = steps
    .map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`)
    .join('');
  if (value === undefined) return { op: 'remove', path: pointer };
  const stated = sameData(path, NAME) ? bareName(value as string, overlay?.affixes) : value;
  return {
    op: missing === -1 ? 'replace' : 'add',
    path: pointer,
    value: withValue({}, path.slice(steps.length), stated),
  };
}

/** The operations of a JSON patch with one value changed. `below` is what the layers under it give a field. */
function withOperation(
  layer: Layer,
  data: unknown,
  at: Path,
  value: unknown,
  below: (path: Path) => unknown,
): unknown {
  const [index = 0, ...inner] = at;
  const operation = withField(valueAt(data, [index]) as Data, inner, value);
  const lower = below(
    pointerSteps(String(operation.path)).map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
  );
  const isNeedless =
    value === undefined && isEmpty(operation.value)
      ? lower === undefined
      : layer.isEditable && lower !== undefined && sameData(lower, operation.value);
  if (isNeedless) return withValue(data, [index], undefined);
  const op = operation.value === undefined ? 'remove' : operation.op === 'remove' ? 'add' : operation.op;
  return withValue(data, [index], { ...operation, op });
}

function overlayOf({ overlay }: ObjectSource, { resource }: ObjectEdit): Overlay {
  if (overlay) return overlay;
  throw new NotEditable(
    `The source of ${describeObject(resource)} also serves other Applications or clusters.`,
  );
}

function followRename(layers: readonly Layer[], from: string, to: string): void {
  for (const place of layers.flatMap(({ names = [], isOwn }) => (isOwn ? names : []))) {
    const name = textAt(place.data, []) ?? '';
    // A target of a cluster file starts with the kind, and a patch above a prefix may use the longer name.
    const start = name.lastIndexOf(from);
    if (start !== -1) place.write(name.slice(0, start) + to + name.slice(start + from.length));
  }
}

export function editFields(
  source: ObjectSource,
  objectEdit: ObjectEdit,
  fields: readonly FieldChange[],
): void {
  const { layers } = source;
  const { object } = objectEdit.resource;
  const drafts = new Map(layers.map((layer) => [layer, layer.place.data]));
  const unplaced: FieldChange[] = [];
  let rename: (() => void) | undefined;
  for (const field of fields) {
    const { path } = field;
    const index = layers.findLastIndex((layer) => settingIn(layer, drafts.get(layer), object, path));
    const layer = layers[index];
    const data = layer && drafts.get(layer);
    const at = layer && settingIn(layer, data, object, path);
    if (!layer?.isOwn || !at) {
      unplaced.push(field);
      continue;
    }
    const stated = valueAt(data, at);
    const value = toWrite(field, stated, valueAt(object, path), source);
    const below = (inner: Path): unknown => valueIn(layers.slice(0, index), object, inner);
    const hidesLower = value === undefined && below(path) !== undefined;
    if (layer.form === 'json') drafts.set(layer, withOperation(layer, data, at, value, below));
    else drafts.set(layer, withField(data, at, hidesLower && layer.form === 'merge' ? null : value));
    if (sameData(path, NAME))
      rename = () => followRename(layers.slice(index + 1), String(stated), String(value));
  }
  let operations = unplaced.map((field) => operationFor(object, field, source.overlay));
  const scratch = layers.findLast(({ form }) => form !== 'value');
  if (scratch?.isEditable) {
    drafts.set(scratch, [...listAt(drafts.get(scratch), []), ...operations]);
    operations = [];
  }
  for (const [{ form, place, entry = place }, data] of drafts) {
    if (data === place.data) continue;
    if (form === 'json' && isEmpty(data)) entry.remove();
    else place.write(data);
  }
  rename?.();
  if (operations.length > 0) overlayOf(source, objectEdit).addPatch(operations);
}

function removeObject(source: ObjectSource, objectEdit: ObjectEdit): void {
  const [declaration] = source.layers;
  if (declaration?.form !== 'object')
    throw new NotEditable(`Props generate ${describeObject(objectEdit.resource)}.`);
  for (const { isOwn, form, place, entry = place } of source.layers)
    if (isOwn && (form !== 'value' || entry !== place)) entry.remove();
  if (!declaration.isOwn) overlayOf(source, objectEdit).addDeletion();
}

/** Leaves out the namespace, the labels and the annotations that its neighbor gets without stating them. */
function asStated(object: KubeObject, { layers }: ObjectSource, neighbor: KubeObject): KubeObject {
  const stating = layers.filter(({ form }) => form !== 'value');
  const metadata = fieldsBetween({}, { metadata: object.metadata }).filter(
    ({ path }) => !sameData(path, NAME),
  );
  return metadata.reduce((result, { path, value }) => {
    const isGiven =
      sameData(valueAt(neighbor, path), value) && valueIn(stating, neighbor, path) === undefined;
    return isGiven ? withField(result, path, undefined) : result;
  }, object);
}

function addObject(source: ObjectSource, objectEdit: ObjectEdit, wanted: KubeObject): void {
  const { resource } = objectEdit;
  const [declaration] = source.layers;
  if (declaration?.form !== 'object') throw new NotEditable(`Props generate ${describeObject(resource)}.`);
  const { place, isOwn } = declaration;
  const { text, added } = place.document;
  const named = (object: KubeObject, affixes?: Affixes): KubeObject =>
    withValue(object, NAME, bareName(object.metadata.name, affixes));
  if (!isOwn) return overlayOf(source, objectEdit).addObject(named(wanted, source.overlay?.affixes));
  const object = named(asStated(wanted, source, resource.object), source.affixes);
  if (place.path.length > 0) return place.parent.append(object);
  if (place.file.endsWith('.json') && isJson(text))
    throw new NotEditable(`${describeObject(resource)} is in a JSON file, which holds only one object.`);
  const isAlike = object.kind === resource.kind;
  added.push(isAlike ? withoutSeparator(rewriteYaml(text, object)) : `${print(object, styleOf(text))}\n`);
}

export function applyOutcome(source: ObjectSource, objectEdit: ObjectEdit): void {
  const { resource, result, added } = objectEdit;
  for (const object of added) addObject(source, objectEdit, object);
  if (result) editFields(source, objectEdit, fieldsBetween(resource.object, result));
  else removeObject(source, objectEdit);
}
