import { isList, isMap, listAt, mapAt, textAt, valueAt, type Data, type Path } from '../../core/data';
import { knownScope } from '../../core/kubernetes/builtin-apis';
import { groupKindOf, type KubeObject } from '../../core/kubernetes/object';
import { bytesOf } from '../../core/kubernetes/quantity';
import { claimMetadata, claimsAt, itemsAt, type ClaimSet, type DataKind } from './data-kind';

/** Groups whose objects speak of storage and hold none: policies, templates, pipelines, machines and backup jobs. */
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
  const found = { ...claimsAt(object, path, name, UNKNOWN), unowned: claimMetadata(template) };
  const isClaimSpec = ['resources.requests.storage', 'requests.storage'].some((at) =>
    isSize(valueAt(value, at)),
  );
  const hasClass = Boolean(value.storageClassName ?? value.storageClass);
  if (isClaimSpec || (STORAGE.test(key) && isSize(found.size))) return [found];
  const below = Object.keys(value).flatMap((child) => search(object, [...path, child], [...names, child]));
  if (below.length > 0)
    return below.map((claimSet) => ({
      ...claimSet,
      className: claimSet.className ?? (hasClass ? found.className : undefined),
    }));
  // A size without a unit counts replicas.
  const isRequest = hasClass && (STORAGE.test(key) || /\d[KMGT]i?$/.test(found.size ?? ''));
  return isRequest || (SWITCH.test(key) && value.enabled === true) ? [found] : [];
}

/** `names` is the path with each item of a list under its name, so that the order of a list does not count. */
function search(object: KubeObject, path: Path, names: readonly string[]): ClaimSet[] {
  const [value, key] = [valueAt(object, path), String(path.findLast((step) => typeof step === 'string'))];
  if (SCRATCH.test(key)) return [];
  if (isMap(value)) return isOff(value) ? [] : searchMap(object, path, names, key);
  if (isList(value))
    return itemsAt(object, path).flatMap(({ at, name }) => search(object, at, [...names, name]));
  const size = SIZE_KEY.test(key) && isSize(value) ? String(value) : undefined;
  const isOn = SWITCH.test(key) && value === true;
  return size !== undefined || isOn ? [{ ...claimsAt(object, path, names.join('/'), UNKNOWN), size }] : [];
}

const claims = (object: KubeObject): ClaimSet[] => search(object, ['spec'], []);

/** A custom resource of no known system counts by the storage that its spec asks for, and never by its name. */
export function unknownKind(object: KubeObject): DataKind | undefined {
  const { group, kind } = groupKindOf(object);
  if (!group.includes('.') || knownScope({ group, kind }) || HOLDS_NOTHING.test(group)) return undefined;
  return {
    group,
    kind,
    claims,
    // What was only switched on may now be spelt out.
    whenDropped: ({ name, size }, one) =>
      size === undefined && claims(one).some((heir) => heir.name.startsWith(`${name}/`))
        ? 'handed-over'
        : 'unknown',
    loss(one) {
      const field = DEVICES.find((path) => listAt(one.spec, path).length > 0);
      const text = `Its operator is not known, and may erase the disks of spec.${field}.`;
      return field === undefined ? undefined : { text };
    },
  };
}
