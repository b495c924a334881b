import { isList, isMap, listAt, textAt, valueAt, type Data, type Path } from '../../core/data';
import { knownScope } from '../../core/kubernetes/builtin-apis';
import { groupKindOf, type KubeObject } from '../../core/kubernetes/object';
import { bytesOf } from '../../core/kubernetes/quantity';
import { claimMetadata, claimsAt, itemsAt, type ClaimSet } from './claim-set';
import type { DataKind } from './data-kind';

/** Groups whose objects speak of storage and hold none: policies, templates, pipelines, machines and backup jobs. */
const HOLDS_NOTHING =
  /(^|\.)(argoproj\.io|tekton\.dev|kyverno\.io|gatekeeper\.sh|apiextensions\.crossplane\.io|kro\.run|karpenter\.(sh|k8s\.aws)|cluster\.x-k8s\.io|volsync\.backube|velero\.io|k8up\.io|keda\.sh|actions\.(github\.com|summerwind\.dev))$/;

const STORAGE = /storage|persist|volume|pvc|claim|disk/i;
const SCRATCH = /ephemeral|emptyDir|cache|scratch|te?mp(?!late)|shm|quota|^(hard|limits|requests)$/i;
/** Such as `storageSize: 10Gi`, `dataVolumeSize: 10Gi` or a cloud database's `allocatedStorage: 20`. */
const SIZE_KEY = /(storage|(storage|volume|disk|pvc)(size|capacity)(gb)?)$/i;
const DEVICES = ['disks', 'blockDevices', 'storagePools', 'storage.devices', 'storage.deviceClasses'];

const isSize = (value: unknown): boolean => bytesOf(value) > 0;
const isOff = (value: Data): boolean =>
  value.enabled === false || value.ephemeral === true || value.type === 'ephemeral' || isMap(value.emptyDir);

function search(object: KubeObject, path: Path, names: readonly string[]): ClaimSet[] {
  const [value, key] = [valueAt(object, path), String(path.findLast((step) => typeof step === 'string'))];
  if (SCRATCH.test(key) || (isMap(value) && isOff(value))) return [];
  if (isList(value))
    return itemsAt(object, path).flatMap(({ at, name }) => search(object, at, [...names, name]));
  const template = valueAt(value, 'volumeClaimTemplate.metadata') ?? valueAt(value, 'metadata');
  const name = [...names, textAt(template, 'name') ?? []].flat().join('/');
  const found = claimsAt(object, path, name, { because: 'its operator is not known' });
  if (!isMap(value)) {
    const size = SIZE_KEY.test(key) && isSize(value) ? String(value) : undefined;
    const className = textAt(object, [...path.slice(0, -1), 'storageClassName']);
    return size ? [{ ...found, size, className }] : [];
  }
  const isClaimSpec = isSize(valueAt(value, 'resources.requests.storage'));
  const hasClass = (value.storageClassName ?? value.storageClass) !== undefined;
  const isRequest = STORAGE.test(key) ? isSize(found.size) || hasClass : isSize(value.size) && hasClass;
  if (isClaimSpec || isRequest) return [{ ...found, unowned: claimMetadata(template) }];
  return Object.keys(value).flatMap((child) => search(object, [...path, child], [...names, child]));
}

/** A custom resource of no known system counts by the storage that its spec asks for, and never by its name. */
export function unknownKind(object: KubeObject): DataKind | undefined {
  const { group, kind } = groupKindOf(object);
  if (!group.includes('.') || knownScope({ group, kind }) || HOLDS_NOTHING.test(group)) return undefined;
  return {
    group,
    kind,
    claims: (one) => search(one, ['spec'], []),
    whenDropped: () => 'unknown',
    loss(one) {
      const field = DEVICES.find((path) => listAt(one.spec, path).length > 0);
      const text = `Its operator is not known, and may erase the disks of spec.${field}.`;
      return field === undefined ? undefined : { text };
    },
  };
}
