import {
  isList,
  mapAt,
  mergeValues,
  pointerSteps,
  sameData,
  textAt,
  withValue,
  type Data,
} from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';

/** Undefined for an operation whose result is not followed. */
function withOperation(object: KubeObject | undefined, operation: unknown): KubeObject | undefined {
  const [op = '', pointer = ''] = [textAt(operation, 'op'), textAt(operation, 'path')];
  if (!object || op === 'test') return object;
  const path = pointerSteps(pointer);
  // Of the lists in these objects, only the operator's namespaces matter.
  if (path.some((step) => /^(-|\d+)$/.test(step)))
    return path.includes('sourceNamespaces') ? undefined : object;
  if (path.length === 0 || !['add', 'replace', 'remove'].includes(op)) return undefined;
  return withValue(object, path, op === 'remove' ? undefined : mapAt(operation, []).value);
}

/** The object with a strategic merge patch or a JSON patch applied, if the patch is meant for it. */
export function patched(
  object: KubeObject,
  patch: unknown,
  target: Data | undefined,
): KubeObject | undefined {
  const kind = textAt(target ?? patch, 'kind');
  const name = target ? textAt(target, 'name') : textAt(patch, 'metadata.name');
  // A pattern or a selector is not evaluated, so a patch with one may or may not change the settings.
  const isPattern = /[^\w-]/.test(name ?? '') || target?.labelSelector !== undefined;
  if ((kind && kind !== object.kind) || (name && !isPattern && name !== object.metadata.name)) return object;
  const result = isList(patch) ? patch.reduce(withOperation, object) : mergedInto(object, mapAt(patch, []));
  const isSame = sameData([result?.data, result?.spec], [object.data, object.spec]);
  return isPattern && !isSame ? undefined : result;
}

function mergedInto(object: KubeObject, { data, spec, $patch }: Data): KubeObject | undefined {
  if ($patch === 'delete') return undefined;
  const content = { data: mapAt(data, []), spec: mapAt(spec, []) };
  const key = object.kind === 'ConfigMap' ? 'data' : 'spec';
  const isReplaced = $patch === 'replace' || content[key].$patch === 'replace';
  return { ...object, [key]: mergeValues(isReplaced ? {} : mapAt(object, key), content[key]) };
}
