import { jqPaths, jqScope } from '../../../core/argocd/jq-paths';
import { policyOf, type ArgocdSettings } from '../../../core/argocd/settings';
import {
  formatPath,
  getOwn,
  isList,
  isMap,
  listAt,
  mapAt,
  pointerSteps,
  sameData,
  textAt,
  textsAt,
  unique,
  valueAt,
  withValue,
  type Path,
} from '../../../core/data';
import { differences } from '../../../core/differences';
import type { KubeObject } from '../../../core/kubernetes/object';
import { maskKey } from '../../../core/masking';
import type { PartialUpdate } from '../../../core/model/resource';
import { storedApplication, withoutEmptyFields } from './application';

function pointerPath(pointer: string, object: unknown): Path {
  const path: (string | number)[] = [];
  for (const step of pointerSteps(pointer)) {
    const parent = valueAt(object, path);
    const index = isList(parent) && /^-?\d+$/.test(step) ? Number(step) : undefined;
    if (index === undefined) path.push(step);
    else path.push(index < 0 ? listAt(object, path).length + index : index);
  }
  return path;
}

/** Removes all the paths at once, so that each index refers to the list as it was. */
function without(value: unknown, paths: readonly Path[]): unknown {
  if (paths.length === 0 || (!isList(value) && !isMap(value))) return value;
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
    const below = paths.filter(([step]) => String(step) === key).map((path) => path.slice(1));
    return below.some(({ length }) => length === 0) ? [] : [[key, without(item, below)]];
  });
  return isList(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** The Application as the controller compares it, and the jq expressions that could not be applied to it. */
function withoutIgnoredFields(set: KubeObject, application: KubeObject): [unknown, string[]] {
  const unknown: string[] = [];
  let rest: unknown = application;
  for (const rule of listAt(set, 'spec.ignoreApplicationDifferences')) {
    if (!['', application.metadata.name].includes(textAt(rule, 'name') ?? '')) continue;
    for (const pointer of textsAt(rule, 'jsonPointers')) rest = without(rest, [pointerPath(pointer, rest)]);
    for (const expression of textsAt(rule, 'jqPathExpressions')) {
      const paths = jqPaths(expression, rest);
      if (paths) rest = without(rest, paths);
      else unknown.push(expression);
    }
  }
  return [withoutEmptyFields(rest), unknown];
}

/** Applies the difference between `from` and `to` as a JSON merge patch, which replaces a changed list as a whole. */
function patched(live: unknown, from: unknown, to: unknown): unknown {
  if (sameData(from, to)) return live;
  if (!isMap(to) || !isMap(live)) return to;
  const old = isMap(from) ? from : {};
  const entries = Object.keys({ ...live, ...to }).map(
    (key) => [key, patched(getOwn(live, key), getOwn(old, key), getOwn(to, key))] as const,
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function withPreservedFields(set: KubeObject, live: KubeObject, generated: KubeObject): KubeObject {
  return ['labels', 'annotations']
    .flatMap((field) => textsAt(set, `spec.preservedFields.${field}`).map((key) => ['metadata', field, key]))
    .filter((path) => valueAt(live, path) !== undefined)
    .reduce((object, path) => withValue(object, path, valueAt(live, path)), generated);
}

/** What becomes of a live Application when its set generates it anew. */
export function updatedApplication(
  set: KubeObject,
  live: KubeObject,
  generated: KubeObject,
  settings?: ArgocdSettings,
): { object: KubeObject; partialUpdate?: PartialUpdate } {
  if (sameData(live, generated)) return { object: generated };
  const resultOf = (object: KubeObject, cause: string): ReturnType<typeof updatedApplication> => {
    const fields = differences(object, generated).map(({ path }) =>
      formatPath(path.slice(0, 4).map((step) => maskKey(String(step)))),
    );
    return fields.length > 0
      ? { object, partialUpdate: { cause, fields: unique(fields), generated } }
      : { object };
  };
  const policy = policyOf(set, settings);
  if (policy === 'create-only' || policy === 'create-delete')
    return resultOf(live, `applicationsSync: ${policy}`);

  const wanted = withPreservedFields(set, live, generated);
  if (listAt(set, 'spec.ignoreApplicationDifferences').length === 0)
    return resultOf(wanted, 'preservedFields');
  const [from, unknownForLive] = withoutIgnoredFields(set, live);
  const [to, unknownForWanted] = withoutIgnoredFields(set, wanted);
  const cause = 'ignoreApplicationDifferences';
  const mayMatter = (expression: string): boolean =>
    !sameData(valueAt(from, jqScope(expression)), valueAt(to, jqScope(expression)));
  if ([...unknownForLive, ...unknownForWanted].some(mayMatter))
    return { object: wanted, partialUpdate: { cause } };
  const updated = patched(live, from, to);
  const metadata = { ...mapAt(updated, 'metadata'), name: generated.metadata.name };
  return resultOf(storedApplication(metadata, valueAt(updated, 'spec'), generated.metadata.namespace), cause);
}
