import { isList, isMap, valueAt } from '../../core/data';
import { unlessInputError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { isWorkload, type Resource } from '../../core/model/resource';
import { BACKUP_TOOLS, SYSTEMS } from '../../systems';
import type { Snapshot } from '../load/tree/snapshot';
import { isToolPart } from '../rules/backups/context';
import { dataAtRiskOf } from '../rules/data/data-at-risk';

/*
 * Where a file cannot be rendered, its text still shows whether data may be at stake. The patterns cover manifests,
 * Helm values, Jsonnet and the like, and would rather match too often than too seldom.
 */

const STORAGE_KEYS =
  /PersistentVolume|\b(volumeClaimTemplates?|(existing)?ClaimName|existingClaim|accessModes?|storageClass\w*|persistence|hostPath|pvc)\b|\b(nfs|iscsi|storage)["']?\s*[:=]/i;

/** A chart or a base from elsewhere may hold anything. */
const REMOTE_PARTS =
  /^(helmCharts|dependencies|releases):|^[ \t]*chart:|^[ \t]*- ["']?(https?:\/\/|oci:\/\/|git@|github\.com\/)/m;

const kindPattern = (kinds: readonly string[]): RegExp =>
  new RegExp(`\\bkind["']?\\s*:\\s*["']?(${kinds.join('|')})\\b`);

const DATA_KINDS = kindPattern(SYSTEMS.flatMap(({ kinds = [] }) => kinds).map(({ kind }) => kind));

const BACKUPS = BACKUP_TOOLS.map(({ mentionedBy }) => mentionedBy);

/** Data may go with such an object. Most folders have one, so only a change to the object itself counts. */
const OWNER_KINDS = kindPattern([
  'Namespace',
  'CustomResourceDefinition',
  'Application',
  'ApplicationSet',
  'ArgoCD',
]);

const DOCUMENT = /\.(md|rst|adoc|png|jpe?g|svg|gif|webp|pdf)$|(^|\/)(LICENSE|OWNERS|CODEOWNERS)$/i;

/** A file that cannot be read, as when it is too large, may hold anything. */
function matchesAny(snapshot: Snapshot, paths: readonly string[], patterns: readonly RegExp[]): boolean {
  return paths
    .filter((path) => !DOCUMENT.test(path) && snapshot.below(path)[0] === path)
    .some((path) => {
      const text = unlessInputError(() => snapshot.read(path, LIMITS.manifestBytes));
      return text === undefined || patterns.some((pattern) => pattern.test(text));
    });
}

/** Whether one of the files holds, mounts or backs up data, or pulls in something that may. */
export function mayHoldData(snapshot: Snapshot, paths: readonly string[]): boolean {
  return matchesAny(snapshot, paths, [STORAGE_KEYS, DATA_KINDS, ...BACKUPS, REMOTE_PARTS]);
}

/** Whether a chart's values set something about storage, in a part that they do not turn off. */
export function valuesAskForStorage(values: unknown): boolean {
  if (isList(values)) return values.some(valuesAskForStorage);
  if (!isMap(values)) return typeof values === 'string' && STORAGE_KEYS.test(values);
  return Object.entries(values).some(
    ([key, value]) =>
      valueAt(value, 'enabled') !== false && (STORAGE_KEYS.test(`${key}:`) || valuesAskForStorage(value)),
  );
}

export function holdsOrMountsData(resource: Resource): boolean {
  const volumes = isWorkload(resource)
    ? JSON.stringify(resource.pod.volumes.map(({ written }) => written))
    : '';
  return dataAtRiskOf(resource) !== undefined || isToolPart(resource) || STORAGE_KEYS.test(volumes);
}

/** Whether one of the files declares an object whose deletion takes data with it. */
export function mayOwnData(snapshot: Snapshot, paths: readonly string[]): boolean {
  return matchesAny(snapshot, paths, [OWNER_KINDS]);
}
