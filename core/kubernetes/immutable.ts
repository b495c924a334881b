import { getOwn, mapsAt, sameData, valueAt } from '../data';
import { afterLast } from '../text';
import { isBefore } from '../versions';
import { isSameWhenStored, withoutEmpty } from './normal-form';
import type { KubeObject } from './object';
import { bytesOf } from './quantity';
import { asBinding } from './rbac';
import { asStorageClass } from './storage-class';
import { CLAIM_SIZE, requestedSize } from './volume';

interface ImmutableField {
  readonly path: string;
  /** The default that the API server fills in. */
  readonly fallback?: unknown;
  /** The first Kubernetes release in which the field is mutable. */
  readonly until?: string;
  readonly read?: (object: KubeObject) => unknown;
  /** Decides which changes are refused, for a field that allows some. */
  readonly refuses?: (before: unknown, after: unknown, current: KubeObject) => boolean;
}

const selector: ImmutableField = { path: 'spec.selector' };
const roleRef: ImmutableField = { path: 'roleRef', read: (object) => asBinding(object).role };
const volumeMode: ImmutableField = { path: 'spec.volumeMode', fallback: 'Filesystem' };
const onceSet: ImmutableField['refuses'] = (before) => before !== undefined;
const whenMarkedImmutable = (path: string): ImmutableField => ({
  path,
  refuses: (_before, _after, current) => current.immutable === true,
});

const SIZE_FIELD = CLAIM_SIZE.join('.');
const NO_PARAMETERS = 'an empty map';

export function claimGrowth(current: KubeObject, desired: KubeObject): FieldChange[] {
  const [before, after] = [current, desired].map(requestedSize);
  return bytesOf(after) > bytesOf(before) ? [{ path: SIZE_FIELD, before, after }] : [];
}

const DATA_SOURCE = 'spec.dataSourceRef';

/** The API server copies dataSource and dataSourceRef into each other, so removing only one of them has no effect. */
const dataSource: ImmutableField = {
  path: DATA_SOURCE,
  read: (object) => withoutEmpty(valueAt(object, DATA_SOURCE)) ?? valueAt(object, 'spec.dataSource'),
  refuses: (_before, after, current) =>
    after !== undefined ||
    [DATA_SOURCE, 'spec.dataSource'].every((path) => withoutEmpty(valueAt(current, path))),
};

const claimTemplates = (object: KubeObject): unknown =>
  mapsAt(object, 'spec.volumeClaimTemplates').map(({ metadata, spec }) => ({
    metadata,
    spec: { volumeMode: 'Filesystem', ...(spec as object) },
  }));

/** The immutable fields of each built-in kind. The tests compare this table with a real API server. */
const IMMUTABLE: Readonly<Record<string, readonly ImmutableField[]>> = {
  StorageClass: [
    { path: 'provisioner' },
    {
      path: 'parameters',
      // The API server stores empty parameters as none, and then refuses `{}` as a change.
      read: (object) => (sameData(object.parameters, {}) ? NO_PARAMETERS : asStorageClass(object).parameters),
      refuses: (before, after) => before !== NO_PARAMETERS || after !== undefined,
    },
    { path: 'reclaimPolicy', fallback: 'Delete' },
    { path: 'volumeBindingMode', fallback: 'Immediate' },
  ],
  CSIDriver: [
    { path: 'spec.attachRequired', fallback: true },
    { path: 'spec.volumeLifecycleModes', fallback: ['Persistent'] },
    { path: 'spec.podInfoOnMount', fallback: false, until: '1.29' },
    { path: 'spec.fsGroupPolicy', fallback: 'ReadWriteOnceWithFSType', until: '1.29' },
  ],
  Deployment: [selector],
  DaemonSet: [selector],
  ReplicaSet: [selector],
  StatefulSet: [
    selector,
    { path: 'spec.serviceName', fallback: '' },
    { path: 'spec.podManagementPolicy', fallback: 'OrderedReady' },
    { path: 'spec.volumeClaimTemplates', read: claimTemplates },
    { path: 'spec.revisionHistoryLimit', fallback: 10, until: '1.31' },
  ],
  Job: [{ path: 'spec.template' }],
  RoleBinding: [roleRef],
  ClusterRoleBinding: [roleRef],
  Service: [{ path: 'spec.clusterIP', refuses: (_before, after) => Boolean(after) }],
  PersistentVolumeClaim: [
    { path: 'spec.storageClassName', refuses: onceSet },
    { path: 'spec.volumeName', refuses: onceSet },
    { path: 'spec.accessModes' },
    { path: 'spec.resources.limits' },
    // A smaller size is refused, and so is a size that is not a valid quantity.
    {
      path: SIZE_FIELD,
      refuses: (before, after) => bytesOf(before) > 0 && !(bytesOf(after) >= bytesOf(before)),
    },
    selector,
    volumeMode,
    dataSource,
  ],
  PersistentVolume: [
    ...['nfs', 'csi', 'hostPath', 'local', 'iscsi', 'fc', 'cephfs', 'rbd'].map((source) => ({
      path: `spec.${source}`,
    })),
    { path: 'spec.nodeAffinity', refuses: onceSet },
    volumeMode,
  ],
  Secret: [
    { path: 'type', fallback: 'Opaque' },
    whenMarkedImmutable('data'),
    whenMarkedImmutable('stringData'),
  ],
  ConfigMap: [whenMarkedImmutable('data'), whenMarkedImmutable('binaryData')],
  CustomResourceDefinition: [{ path: 'spec.scope' }, { path: 'spec.names.kind' }],
  PriorityClass: [{ path: 'value' }, { path: 'preemptionPolicy', fallback: 'PreemptLowerPriority' }],
};

export interface FieldChange {
  readonly path: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** The changes that the API server of that version would refuse. */
export function immutableChanges(
  current: KubeObject,
  desired: KubeObject,
  kubernetes: string,
): FieldChange[] {
  const isBuiltIn = !/\./.test(current.apiVersion) || /\.k8s\.io\//.test(current.apiVersion);
  const fields = isBuiltIn ? (getOwn(IMMUTABLE, current.kind) ?? []) : [];
  return fields.flatMap(({ path, fallback, until, read, refuses = () => true }) => {
    const [before, after] = [current, desired].map(
      (object) => withoutEmpty(read ? read(object) : valueAt(object, path)) ?? fallback,
    );
    const isImmutable = until === undefined || isBefore(kubernetes, until);
    const isSame = isSameWhenStored(afterLast(path, '.'), before, after);
    const isRefused = isImmutable && !isSame && refuses(before, after, current);
    return isRefused ? { path, before, after } : [];
  });
}
