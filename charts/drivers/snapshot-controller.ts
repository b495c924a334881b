import { valueAt } from '../../core/data';
import { integer, optional } from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import { snapshots } from '../../systems/snapshots';
import { kindsIf, RBAC_KINDS, type Driver } from './driver';

/** The version that `snapshots: true` installs. It never changes, so that upgrading Stowage moves nothing. */
export const IMPLIED_CONTROLLER_VERSION = '5.2.0';

const props = { replicas: optional(integer('How many controllers run.', 1)) };

export const snapshotController: Driver<typeof props> = {
  type: 'snapshot-controller',
  summary: 'The snapshot CRDs and their controller. A cluster has at most one.',
  props,
  system: snapshots,
  example: { construct: 'SnapshotController', props: { replicas: 1 } },
  chart: {
    upstream: { repo: 'https://piraeus.io/helm-charts/', name: 'snapshot-controller', version: '5.2.0' },
    namespace: 'kube-system',
    settings: ({ replicas }) => [{ path: 'controller.replicaCount', value: replicas, prop: 'replicas' }],
    apiGroups: ['snapshot.storage.k8s.io', 'groupsnapshot.storage.k8s.io'],
    clusterKinds: (values) => [
      ...RBAC_KINDS,
      ...kindsIf(valueAt(values, 'installCRDs') !== false, KINDS.crd),
      ...kindsIf(valueAt(values, 'volumeSnapshotClasses.0'), KINDS.volumeSnapshotClass),
      ...kindsIf(valueAt(values, 'volumeGroupSnapshotClasses.0'), KINDS.volumeGroupSnapshotClass),
    ],
    runsSnapshotController: (values) => valueAt(values, 'controller.enabled') !== false,
  },
};

/** A chart without a driver is recognized by its name, because only a render could show more. */
export function isSnapshotController(driver: Driver | undefined, chart: string, values: object): boolean {
  return driver?.chart?.runsSnapshotController?.({ ...values }) ?? /snapshot-controller$/.test(chart);
}
