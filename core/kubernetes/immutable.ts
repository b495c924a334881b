import { mapsAt, getOwn, sameData, valueAt } from '../data';
import { isBefore } from '../versions';
import type { KubeObject } from './object';
import { bytesOf } from './quantity';
import { asBinding } from './rbac';
import { asStorageClass } from './storage-class';

interface Field {
  readonly path: string;
  /** What the server fills in when it is absent. */
  readonly fallback?: unknown;
  /** The first Kubernetes release that lets it change. */
  readonly until?: string;
  readonly read?: (object: KubeObject) => unknown;
  /** For a field where some changes are allowed. */
  readonly refuses?: (before: unknown, after: unknown, old: KubeObject) => boolean;
}

const selector: Field = { path: 'spec.selector' };
const roleRef: Field = {
  path: 'roleRef',
  read: (object) => asBinding(object).role,
};
const volumeMode: Field = { path: 'spec.volumeMode', fallback: 'Filesystem' };
const onceSet: Field['refuses'] = (before) => before !== undefined;
const frozen = (path: string): Field => ({ path, refuses: (_before, _after, old) => old.immutable === true });

const CLAIM_SIZE = 'spec.resources.requests.storage';
const NO_PARAMETERS = 'an empty map';

export function claimGrowth(old: KubeObject, fresh: KubeObject): FieldChange[] {
  const [before, after] = [old, fresh].map((object) => valueAt(object, CLAIM_SIZE));
  return bytesOf(after) > bytesOf(before) ? [{ path: CLAIM_SIZE, before, after }] : [];
}

const DATA_SOURCE = 'spec.dataSourceRef';

/** The server copies each of the two fields into the other, and so puts one back that is taken away alone. */
const dataSource: Field = {
  path: DATA_SOURCE,
  read: (object) => stored(valueAt(object, DATA_SOURCE)) ?? valueAt(object, 'spec.dataSource'),
  refuses: (_before, after, old) =>
    after !== undefined || [DATA_SOURCE, 'spec.dataSource'].every((path) => stored(valueAt(old, path))),
};

const claimTemplates = (object: KubeObject): unknown =>
  mapsAt(object, 'spec.volumeClaimTemplates').map(({ metadata, spec }) => ({
    metadata,
    spec: { volumeMode: 'Filesystem', ...(spec as object) },
  }));

/** The tests hold this table against a real API server. */
const IMMUTABLE: Readonly<Record<string, readonly Field[]>> = {
  StorageClass: [
    { path: 'provisioner' },
    {
      path: 'parameters',
      // The server stores an empty map as none, and then takes `{}` for a change.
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
    // A new size that is no quantity is refused too.
    {
      path: CLAIM_SIZE,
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
  Secret: [{ path: 'type', fallback: 'Opaque' }, frozen('data'), frozen('stringData')],
  ConfigMap: [frozen('data'), frozen('binaryData')],
  CustomResourceDefinition: [{ path: 'spec.scope' }, { path: 'spec.names.kind' }],
  PriorityClass: [{ path: 'value' }, { path: 'preemptionPolicy', fallback: 'PreemptLowerPriority' }],
};

export interface FieldChange {
  readonly path: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** As the server stores it: nulls, empty maps and empty lists are all absent. */
function stored(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  const entries = Object.entries(value ?? {})
    .map(([key, item]) => [key, stored(item)] as const)
    .filter(([, item]) => item !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** The changes that the API server of that version would refuse. */
export function immutableChanges(old: KubeObject, fresh: KubeObject, kubernetes: string): FieldChange[] {
  const isBuiltIn = !/\./.test(old.apiVersion) || /\.k8s\.io\//.test(old.apiVersion);
  const fields = isBuiltIn ? (getOwn(IMMUTABLE, old.kind) ?? []) : [];
  return fields.flatMap(({ path, fallback, until, read, refuses = () => true }) => {
    const [before, after] = [old, fresh].map(
      (object) => stored(read ? read(object) : valueAt(object, path)) ?? fallback,
    );
    const isRefused =
      (until === undefined || isBefore(kubernetes, until)) &&
      !sameData(before, after) &&
      refuses(before, after, old);
    return isRefused ? { path, before, after } : [];
  });
}
