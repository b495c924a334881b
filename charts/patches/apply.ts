import { SYNC_OPTIONS } from '../../core/argocd/names';
import { formatPath, isMap, startsWith, valueAt, withValue, type Data, type Path } from '../../core/data';
import { isKubeObject, type KubeObject } from '../../core/kubernetes/object';
import type { Patch } from '../props/patches';
import { applyOperation } from './json';
import { merge, type MergePlace } from './merge';
import { PatchError, similarKeyHint, type PatchFinding } from './patch-error';
import type { Traced } from './traced';

export const VALUES: Path = ['spec', 'source', 'helm', 'valuesObject'];
const ANNOTATIONS: Path = ['metadata', 'annotations'];

export const GUARD_HINT = `Stowage keeps Prune=false and Delete=false on what holds data. To lift them, set ${SYNC_OPTIONS} to Prune=true,Delete=true, which \`stowage diff\` then judges.`;

function absentKeyFinding({ path, at }: MergePlace, map: Data): Omit<PatchFinding, 'rule'> {
  const key = String(path.at(-1));
  const message = `${formatPath(path)} is not set, so the patch does not remove it.`;
  const otherwise = startsWith(path, VALUES)
    ? 'To remove a default of the chart, set the key to null in values, or with a json patch.'
    : key === SYNC_OPTIONS
      ? GUARD_HINT
      : 'Remove it from the patch.';
  return { at, severity: 'warning', message, hint: similarKeyHint(map, key) ?? otherwise };
}

/** Many objects get annotations only after their patches, and a json patch may add to those that `dist/` shows. */
function withAnnotations(object: Traced, change: (object: Traced) => Traced): Traced {
  if (valueAt(object.value, ANNOTATIONS) !== undefined) return change(object);
  const { value, origin } = change({ ...object, value: withValue(object.value, ANNOTATIONS, {}) });
  const annotations = valueAt(value, ANNOTATIONS);
  const isEmpty = isMap(annotations) && Object.keys(annotations).length === 0;
  return { value: isEmpty ? withValue(value, ANNOTATIONS, undefined) : value, origin };
}

function changed(object: Traced<KubeObject>, patch: Patch, at: Path, warnings: PatchFinding[]): Traced {
  const { merge: overlay, json } = patch;
  if (json && overlay)
    throw new PatchError(at, 'A patch has merge or json, not both.', 'Write two patches with this target.');
  if (json)
    return withAnnotations(object, (start) =>
      json.reduce(
        (result, operation, index) => applyOperation(result, operation, [...at, 'json', index]),
        start,
      ),
    );
  if (!overlay || Object.keys(overlay).length === 0)
    throw new PatchError(
      at,
      'The patch has nothing under merge or json.',
      'Add one of them, or remove the patch.',
    );
  const onAbsent: MergePlace['onAbsent'] = (place, map) =>
    warnings.push({ rule: 'invalid-patch', ...absentKeyFinding(place, map) });
  return merge(object, overlay, { kind: object.value.kind, path: [], at: [...at, 'merge'], onAbsent });
}

function assertObject(value: unknown, at: Path): void {
  const hint = 'To remove an object, write merge: { $patch: delete }.';
  if (!isKubeObject(value))
    throw new PatchError(at, 'The result lacks an apiVersion, a kind or a name.', hint);
  const { labels, annotations } = value.metadata;
  if (![labels, annotations].every((map) => isMap(map ?? {})))
    throw new PatchError(
      at,
      'The labels and annotations of the result must be maps.',
      'Write them as key: value.',
    );
}

/**
 * Applies the patch at `index` of a component. The value of the result is undefined if the patch deletes the object. If the
 * patch does not apply, or `check` throws a PatchError, this adds the error to `findings` and returns undefined.
 */
export function applyPatch(
  object: Traced<KubeObject>,
  [index, patch]: readonly [number, Patch],
  findings: PatchFinding[],
  check?: (result: Traced<KubeObject | undefined>, at: Path) => void,
): Traced<KubeObject | undefined> | undefined {
  const at = ['patches', index];
  try {
    const warnings: PatchFinding[] = [];
    const result = changed(object, patch, at, warnings) as Traced<KubeObject | undefined>;
    if (result.value !== undefined) assertObject(result.value, at);
    check?.(result, at);
    findings.push(...warnings);
    return result;
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    const message = `The patch of ${patch.target} does not apply. ${error.message.replace(/^the /, 'The ')}`;
    findings.push({ rule: 'invalid-patch', at: error.at, message, hint: error.hint });
    return undefined;
  }
}
