import { isList, isMap, listAt, mapAt, textAt, valueAt, type Data, type Path } from '../../core/data';
import { knownScope } from '../../core/kubernetes/builtin-apis';
import { groupKindOf, type KubeObject } from '../../core/kubernetes/object';
import { bytesOf } from '../../core/kubernetes/quantity';
import { once } from '../../core/read';
import { claimMetadata, claimsAt, itemsAt } from './claims';
import type { ClaimSet, DataKind } from './data-kind';

/** API groups whose objects mention storage and hold no data: policies, templates, pipelines, machines and backup jobs. */
const HOLDS_NOTHING =
  /(^|\.)(argoproj\.io|tekton\.dev|kyverno\.io|gatekeeper\.sh|apiextensions\.crossplane\.io|kro\.run|karpenter\.(sh|k8s\.aws)|cluster\.x-k8s\.io|volsync\.backube|velero\.io|k8up\.io|keda\.sh|actions\.(github\.com|summerwind\.dev))$/;

const STORAGE = /storage|persist|volume|pvc|claim|disk/i;
const SCRATCH = /ephemeral|emptyDir|cache|scratch|temporary|^(te?mp(?!late|o)|shm)|quota|^(hard|limits)$/i;
const SWITCH = /^persisten(t|ce)(Volume)?$/;
/** Such as `storageSize: 10Gi`, `dataVolumeSize: 10Gi` or a cloud database's `allocatedStorage: 20`. */
const SIZE_KEY = /(storage|(storage|volume|disk|pvc|claim)(size|capacity|request)(gb)?)$/i;
const DEVICES = ['disks', 'blockDevices', 'storagePools', 'storage.devices', 'storage.deviceClasses'];
const UNKNOWN = { because: 'its operator is not known' };

const isSize = (value: unknown): boolean => bytesOf(value) > 0;
const isOff = (value: Data): boolean =>
  value.enabled === false || value.ephemeral === true || value.type === 'ephemeral' || isMap(value.emptyDir);

function searchMap(object: KubeObject, path: Path, names: readonly string[], key: string): ClaimSet[] {
  const value = mapAt(object, path);
  const template = valueAt(value, 'volumeClaimTemplate.metadata') ?? value.metadata;
  const name = [...names, textAt(template, 'name') ?? []].flat().join('/');
  const claims = (): ClaimSet => ({
    ...claimsAt(object, path, name, UNKNOWN),
    unowned: claimMetadata(template),
  });
  const isClaimSpec = ['resources.requests.storage', 'requests.storage'].some((at) =>
    isSize(valueAt(value, at)),
  );
  const hasClass = Boolean(value.storageClassName ?? value.storageClass);
  if (isClaimSpec || (STORAGE.test(key) && isSize(claims().size))) return [claims()];
  const below = Object.keys(value).flatMap((child) => search(object, [...path, child], [...names, child]));
  if (below.length > 0)
    return below.map((claimSet) => ({
      ...claimSet,
      className: claimSet.className ?? (hasClass ? claims().className : undefined),
    }));
  // A size without a unit counts replicas.
  const isRequest = hasClass && (STORAGE.test(key) || /\d[KMGT]i?$/.test(claims().size ?? ''));
  return isRequest || (SWITCH.test(key) && value.enabled === true) ? [claims()] : [];
}

/** `names` is the path with each item of a list under its name, so that the order of a list does not count. */
function search(object: KubeObject, path: Path, names: readonly string[]): ClaimSet[] {
  const value = valueAt(object, path);
  const key = String(path.findLast((step) => typeof step === 'string'));
  if (SCRATCH.test(key)) return [];
  if (isMap(value)) return isOff(value) ? [] : searchMap(object, path, names, key);
  if (isList(value))
    return itemsAt(object, path).flatMap(({ at, name }) => search(object, at, [...names, name]));
  const size = SIZE_KEY.test(key) && isSize(value) ? String(value) : undefined;
  const isOn = SWITCH.test(key) && value === true;
  return size !== undefined || isOn ? [{ ...claimsAt(object, path, names.join('/'), UNKNOWN), size }] : [];
}

const claimsOf = once((object: KubeObject): ClaimSet[] => search(object, ['spec'], []));

/** The paths at which a chart's values ask for new storage. */
export function storageRequestsIn(values: Data): string[] {
  const holder = { apiVersion: '', kind: '', metadata: { name: '' }, values };
  return search(holder, ['values'], [])
    .map(({ field }) => field)
    .filter((field) => !valueAt(holder, `${field}.existingClaim`));
}

/** An unknown custom resource holds data if its spec asks for storage. The name of its kind is never considered. */
export function unknownKind(
  object: KubeObject,
  composites: readonly Pick<DataKind, 'loss'>[],
): DataKind | undefined {
  const { group, kind } = groupKindOf(object);
  if (!group.includes('.') || knownScope({ group, kind }) || HOLDS_NOTHING.test(group)) return undefined;
  return {
    group,
    kind,
    claims: claimsOf,
    // Storage that was only switched on may be spelt out in more detail after the change.
    whenDropped: ({ name, size }, changed) =>
      size === undefined && claimsOf(changed).some((claimSet) => claimSet.name.startsWith(`${name}/`))
        ? 'handed-over'
        : 'unknown',
    loss(resource, find) {
      const field = DEVICES.find((path) => listAt(resource.spec, path).length > 0);
      const text = `Its operator is not known, and may erase the disks of spec.${field}.`;
      return field === undefined
        ? composites.map((system) => system.loss?.(resource, find)).find(Boolean)
        : { text };
    },
  };
}
