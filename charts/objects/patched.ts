import { COMPARE_OPTIONS, splitOptions, SYNC_OPTIONS } from '../../core/argocd/names';
import {
  formatPath,
  groupBy,
  mapAt,
  sameData,
  textAt,
  toPath,
  valueAt,
  withValue,
  type Path,
} from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import { once } from '../../core/read';
import { applyPatch, GUARD_HINT, VALUES } from '../patches/apply';
import { PatchError, type PatchFinding } from '../patches/patch-error';
import { addressOf, isTarget, parseTarget, type Address } from '../patches/targets';
import { lastChangeIn, originAt, unpatched, type Traced } from '../patches/traced';
import type { ComponentPlan } from '../plan/components';
import { PLANNED_FIELDS } from '../plan/patched-release';
import type { Patch } from '../props/patches';
import type { PlacedObject } from './placed';
import { inlineValues } from './applications';
import { combineOptions } from './metadata';
import { overriddenProps } from './patched-props';

const HELM = VALUES.slice(0, -1);
const IDENTITY = ['apiVersion', 'kind', 'metadata.name', 'metadata.namespace'];
const USE_VALUES = 'Set Helm values at spec.source.helm.valuesObject.';
/** The fields that would take the place of the values, or of the source, that the rest is derived from. */
const OVERRIDES = [
  'spec.sources',
  'spec.source.helm.values',
  'spec.source.helm.parameters',
  'spec.source.helm.fileParameters',
];

const isChartApplication = ({ object, component }: PlacedObject): boolean =>
  object.kind === 'Application' && valueAt(object, HELM) !== undefined && component?.release !== undefined;

/** The plan has already followed the patches of an Application. This gives the object that they were written for. */
function beforePatches(placed: PlacedObject): KubeObject {
  const { object, target, component } = placed;
  if (!component?.outline || target !== `Application/${component.name}`) return object;
  const { before, after } = component.outline;
  const restored = Object.values(PLANNED_FIELDS)
    .filter((field) => valueAt(before, field) !== valueAt(after, field))
    .reduce((result, field) => withValue(result, field, valueAt(before, field)), object);
  if (!isChartApplication(placed)) return restored;
  return withValue(withValue(restored, [...HELM, 'values'], undefined), VALUES, mapAt(before, VALUES));
}

/** Throws if a patch changes what Stowage relies on in an object that it generates. */
function assertAllowed(placed: PlacedObject, before: KubeObject, result: Traced, at: Path): void {
  const { value, origin } = result;
  if (value === undefined) {
    const hint = 'Set its entry to null in this layer, or set enabled: false on the component.';
    throw new PatchError(at, 'A patch cannot delete an object that props generate.', hint);
  }
  const refuse = (fields: readonly string[], hint: string): void => {
    const field = fields.find((path) => !sameData(valueAt(before, path), valueAt(value, path)));
    if (field === undefined) return;
    const place = lastChangeIn(originAt(origin, toPath(field))) ?? at;
    throw new PatchError(place, `A patch cannot change ${field} of this object.`, hint);
  };
  refuse(IDENTITY, 'Remove it from the patch. The name comes from the key of the component or the class.');
  if (before.kind !== 'Application') return;
  if (!isChartApplication(placed))
    return refuse(
      ['spec.source', 'spec.sources'],
      "The Application syncs the component's folder. Patch its objects.",
    );
  refuse(OVERRIDES, USE_VALUES);
  if (!sameData(valueAt(value, VALUES) ?? {}, mapAt(value, VALUES)))
    throw new PatchError(at, `${formatPath(VALUES)} must be a map.`, USE_VALUES);
}

/** As with the `annotations` of a class, an option that Stowage sets gives way only to another value for that option. */
function withGuards(
  before: KubeObject,
  { value, origin }: Traced<KubeObject>,
  findings: PatchFinding[],
): KubeObject {
  return [SYNC_OPTIONS, COMPARE_OPTIONS].reduce((object, key) => {
    const path = ['metadata', 'annotations', key];
    const [derived, stated] = [textAt(before, path), textAt(object, path)];
    const { path: at, isPatch } = originAt(origin, path);
    if (derived === undefined || !isPatch) return object;
    if (!stated && at.at(-1) !== 'metadata' && !findings.some((finding) => finding.at[1] === at[1])) {
      const message = `The patch removes ${key} from ${before.kind}/${before.metadata.name}, and Stowage puts it back.`;
      findings.push({ rule: 'invalid-patch', severity: 'warning', at, message, hint: GUARD_HINT });
    }
    return withValue(object, path, combineOptions(splitOptions(derived), splitOptions(stated)).join(','));
  }, value);
}

function finished(placed: PlacedObject, result: Traced<KubeObject>, findings: PatchFinding[]): KubeObject {
  if (placed.folder !== 'apps') return withGuards(placed.object, result, findings);
  if (!isChartApplication(placed)) return result.value;
  const { values, valuesObject } = inlineValues(mapAt(result.value, VALUES));
  return withValue(withValue(result.value, VALUES, valuesObject), [...HELM, 'values'], values);
}

/** The plan sees only a part of the Application, so it cannot follow a value that is copied from another part. */
function unplannedChanges(placed: PlacedObject, { value, origin }: Traced): PatchFinding[] {
  const planned = placed.component?.outline?.after;
  if (!planned || placed.object.kind !== 'Application') return [];
  return [VALUES, ...Object.values(PLANNED_FIELDS).map(toPath)].flatMap((path): PatchFinding[] => {
    const at = lastChangeIn(originAt(origin, path));
    if (!at || sameData(valueAt(value, path), valueAt(planned, path))) return [];
    const message = `Other objects are derived from ${formatPath(path)}, so a patch cannot copy or move a value there from another field.`;
    return [{ rule: 'invalid-patch', at, message, hint: 'Write the value in the patch.' }];
  });
}

/** The address of an object that props generate. */
export const generatedAddress = ({ object, target }: PlacedObject): Address =>
  addressOf(object, object.metadata.namespace, parseTarget(target).name);

const patchesByName = once((patches: readonly Patch[]) =>
  groupBy(patches.entries(), ([, { target }]) => parseTarget(target).name),
);

function patchGenerated(placed: PlacedObject, { config, patched }: ComponentPlan): PlacedObject {
  const address = generatedAddress(placed);
  const patches = (patchesByName(config.patches ?? []).get(address.name) ?? []).filter(
    ([index, { target }]) => isTarget(parseTarget(target), address) && !patched?.matches[index]?.length,
  );
  if (patches.length === 0) return placed;
  const before = beforePatches(placed);
  const patchFindings: PatchFinding[] = [];
  let result = unpatched(before);
  for (const patch of patches) {
    const next = applyPatch(result, patch, patchFindings, (changed, at) =>
      assertAllowed(placed, before, changed, at),
    );
    if (!next?.value) return { ...placed, fieldOrigins: result.origin, patchFindings };
    result = { ...next, value: next.value };
  }
  patchFindings.push(...unplannedChanges(placed, result));
  const object = finished(placed, result, patchFindings);
  patchFindings.push(...overriddenProps(placed, before, result));
  return { ...placed, object, fieldOrigins: result.origin, patchFindings };
}

/** Applies the patches of an object's component. The plan has already patched the objects that the user wrote. */
export function withPatches(placed: PlacedObject): PlacedObject {
  const { component, folder, origin } = placed;
  if (!component?.config.patches) return placed;
  if (folder !== 'manifests') return patchGenerated(placed, component);
  const source = component.patched?.sources[Number(origin.at(-1))];
  return source ? { ...placed, origin: origin.with(-1, source.index), fieldOrigins: source.origin } : placed;
}
