/*
 * The layers of an object are its declaration and the patches applied to it. A field is edited in the last layer that
 * sets it.
 */
import {
  isList,
  listAt,
  mapsAt,
  pointerSteps,
  sameData,
  textAt,
  valueAt,
  type Data,
  type Path,
} from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Place } from '../../edit/draft';

export interface Layer {
  /** `object` is the declaration, `merge` and `json` are patches, and a `value` is one field, such as Kustomize's `replicas`. */
  readonly form: 'object' | 'merge' | 'json' | 'value';
  readonly place: Place;
  /** The field that a `value` sets. */
  readonly field?: Path;
  /** Whether an edit here changes nothing for other objects, Applications and clusters. */
  readonly isOwn: boolean;
  /** For a JSON patch: whether a move may add operations to it, and remove those that are no longer needed. */
  readonly isEditable?: boolean;
  /** What to remove together with the layer, if that is more than `place`, such as its entry in a list of patches. */
  readonly entry?: Place;
  /** The places that name the object, and that follow when it is renamed. */
  readonly names?: readonly Place[];
}

/** Where one object comes from. */
export interface ObjectSource {
  /** The declaration comes first, unless props generate the object. */
  readonly layers: readonly Layer[];
  /** The prefix and the suffix that Kustomize adds to the declared name. */
  readonly affixes?: Affixes;
  /** A place for new patches and objects that only this Application or cluster reads. */
  readonly overlay?: Overlay;
}

export interface Overlay {
  /** The prefix and the suffix that Kustomize adds to a name in the overlay. */
  readonly affixes?: Affixes;
  addPatch(operations: readonly Data[]): void;
  addDeletion(): void;
  addObject(object: KubeObject): void;
}

export type Affixes = readonly [prefix: string, suffix: string];

/** Strips the prefix and the suffix. Undefined if the name does not have them. */
export function withoutAffixes(name: string, [prefix, suffix]: Affixes = ['', '']): string | undefined {
  const fits =
    name.length > prefix.length + suffix.length && name.startsWith(prefix) && name.endsWith(suffix);
  return fits ? name.slice(prefix.length, name.length - suffix.length) : undefined;
}

/**
 * Translates a path of the output into the path in one layer. A patch may reorder a list, so an item is found by its
 * name.
 */
function pathIn(data: unknown, output: unknown, [step, ...rest]: Path): Path | undefined {
  if (step === undefined) return [];
  const name = typeof step === 'number' ? textAt(output, [step, 'name']) : undefined;
  const own = name === undefined ? step : listAt(data, []).findIndex((item) => textAt(item, 'name') === name);
  if (typeof own === 'number' && !(isList(data) && own in data)) return undefined;
  const below = pathIn(valueAt(data, [own]), valueAt(output, [step]), rest);
  return below && [own, ...below];
}

/** Whether an operation writes the field, or something that holds it. */
function reaches(operation: Data, output: unknown, path: Path): boolean {
  const steps = pointerSteps(textAt(operation, 'path') ?? '');
  const isAppended = (): boolean => {
    const item = valueAt(output, path.slice(0, steps.length));
    const name = textAt(item, 'name');
    return name === undefined ? sameData(item, operation.value) : name === textAt(operation, 'value.name');
  };
  return (
    ['add', 'replace', 'remove'].includes(String(operation.op)) &&
    steps.length <= path.length &&
    steps.every((step, at) => step === String(path[at]) || (step === '-' && isAppended()))
  );
}

/** Where a layer's `data` sets a field of `output`, or would set it in the case of a declaration. */
export function settingIn(layer: Layer, data: unknown, output: unknown, path: Path): Path | undefined {
  if (layer.form === 'value') return sameData(layer.field, path) ? [] : undefined;
  if (layer.form === 'json') {
    const operations = mapsAt(data, []);
    const index = operations.findLastIndex((operation) => reaches(operation, output, path));
    if (index === -1) return undefined;
    const { length } = pointerSteps(textAt(operations[index], 'path') ?? '');
    const below = pathIn(
      operations[index]?.value,
      valueAt(output, path.slice(0, length)),
      path.slice(length),
    );
    return below && [index, 'value', ...below];
  }
  const own = pathIn(data, output, path);
  if (layer.form === 'object') return own;
  // The name and the namespace in a merge patch only say which object it is for.
  const isIdentity = /^metadata\.name(space)?$/.test(path.join('.'));
  return own && !isIdentity && valueAt(data, own) !== undefined ? own : undefined;
}

/** The value that these layers give a field, before any prefix. */
export function valueIn(layers: readonly Layer[], output: unknown, path: Path): unknown {
  for (const layer of layers.toReversed()) {
    const at = settingIn(layer, layer.place.data, output, path);
    if (at) return valueAt(layer.place.data, at) ?? undefined;
  }
  return undefined;
}

/** The name that a JSON patch gives its object. */
export function nameSetBy(operations: unknown): string | undefined {
  return textAt(
    mapsAt(operations, []).findLast(({ path }) => path === '/metadata/name'),
    'value',
  );
}
