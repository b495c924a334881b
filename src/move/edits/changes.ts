import { guarded } from '../../../charts/objects/guards';
import {
  canonical,
  groupBy,
  isList,
  isMap,
  sameData,
  unique,
  valueAt,
  withValue,
  type Path,
} from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { isProject, type Resource } from '../../../core/model/resource';
import type { FieldChange } from '../../../systems/common/references';
import { isEmpty, isOptionalKey } from '../../edit/rewrite';
import type { ObjectChange } from '../move';

/** Everything that a step changes in one object. `result` is undefined if the object is removed. */
export interface ObjectEdit {
  readonly resource: Resource;
  readonly result?: KubeObject;
  readonly added: readonly KubeObject[];
}

/** Sets or removes a field. A removal takes along what it leaves empty, such as `annotations`. */
export function withField<T>(data: T, path: Path, value: unknown): T {
  if (value !== undefined) return withValue(data, path, value);
  if (valueAt(data, path) === undefined) return data;
  const [rest, above] = [withValue(data, path, undefined), path.slice(0, -1)];
  return isOptionalKey(above.at(-1)) && isEmpty(valueAt(rest, above))
    ? withField(rest, above, undefined)
    : rest;
}

export function changedObject<T>(object: T, fields: readonly FieldChange[]): T {
  return fields.reduce((result, { path, value }) => withField(result, path, value), object);
}

/** The smallest fields that differ. A list of scalars, or one that changes its length, is one field. */
export function fieldsBetween(before: unknown, after: unknown, path: Path = []): FieldChange[] {
  if (before === undefined ? after === undefined : after !== undefined && sameData(before, after)) return [];
  const isMapOrOptional = (value: unknown): boolean =>
    isMap(value) || (isEmpty(value) && isOptionalKey(path.at(-1)));
  let steps: Path | undefined;
  if (isMapOrOptional(before) && isMapOrOptional(after))
    steps = unique([before, after].flatMap((map) => Object.keys(map ?? {})));
  else if (isList(before) && isList(after) && before.length === after.length && before.every(isMap))
    steps = [...before.keys()];
  const below = (step: string | number): FieldChange[] =>
    fieldsBetween(valueAt(before, [step]), valueAt(after, [step]), [...path, step]);
  return steps?.flatMap(below) ?? [{ path, value: after }];
}

/** Whether `synth` writes the object. */
export const isGenerated = ({ isListedAlone }: Resource): boolean => isListedAlone === true;

/** Whether `synth` derives the object from the names and namespaces of the components. */
export function isDerived(resource: Resource): boolean {
  const { kind, component } = resource;
  return (
    isGenerated(resource) && (kind === 'AppProject' || (!component && /^(Application|Namespace)$/.test(kind)))
  );
}

function objectEditOf(changes: readonly [ObjectChange, ...ObjectChange[]]): ObjectEdit {
  const [{ resource }] = changes;
  const finished = (object: KubeObject): KubeObject => (isGenerated(resource) ? guarded(object) : object);
  const added = changes.flatMap((change) => (change.action === 'add' ? [finished(change.object)] : []));
  const fields = changes.flatMap((change) => (change.action === 'edit' ? change.fields : []));
  if (!changes.some(({ action }) => action === 'remove'))
    return { resource, result: finished(changedObject(resource.object, fields)), added };
  // An object that takes the place of another keeps its comments.
  const result = added.find(({ kind }) => kind === resource.kind);
  return { resource, result, added: added.filter((object) => object !== result) };
}

export function objectEditsOf(changes: readonly ObjectChange[]): ObjectEdit[] {
  const byObject = groupBy(changes, ({ resource: { cluster, owner, namespace, kind, name, object } }) =>
    canonical([cluster, owner?.name, namespace, object.apiVersion, kind, name]),
  );
  const objectEdits = [...byObject.values()].map(objectEditOf);
  const stated = objectEdits.filter(({ resource }) => !isDerived(resource) || isProject(resource));
  // `synth` updates derived objects after the other edits. If it does not, the next run asks for that change separately.
  return stated.some(({ resource }) => isGenerated(resource)) ? stated : objectEdits;
}
