import { valueAt } from '../../core/data';
import { integer, optional } from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import type { Installation } from '../../core/model/release';
import type { Pitfall } from '../../systems/common/pitfalls';
import { kindsIf, RBAC_KINDS, type Driver } from './driver';

/** The version that `snapshots: true` installs. It never changes, so that upgrading Stowage moves nothing. */
export const IMPLIED_CONTROLLER_VERSION = '5.2.0';

const props = { replicas: optional(integer('How many controllers run.', 1)) };

function pitfalls({ values, fromGit }: Installation): Pitfall[] {
  const found: Pitfall[] = [];
  if (fromGit && valueAt(values, 'installCRDs') !== false) {
    found.push({
      rule: 'driver-pitfall',
      message: 'The chart as it is in Git has no CRDs: they are added when it is released.',
      hint: 'Use the published chart.',
      at: ['source'],
    });
  }
  const hasCertificate = ['certManagerIssuerRef', 'certificate', 'certificateSecret'].some((key) =>
    valueAt(values, ['webhook', 'tls', key]),
  );
  if (valueAt(values, 'webhook.enabled') && !hasCertificate) {
    found.push({
      rule: 'driver-pitfall',
      severity: 'warning',
      message:
        "Under Argo CD the webhook's certificate is generated anew at every render, so it is never in sync.",
      hint: 'Leave the webhook off, or set webhook.tls.certManagerIssuerRef.',
      at: ['values', 'webhook', 'enabled'],
    });
  }
  return found;
}

export const snapshotController: Driver<typeof props> = {
  type: 'snapshot-controller',
  summary: 'The snapshot CRDs and their controller. A cluster has at most one.',
  props,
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
    pitfalls,
  },
};

/** Other charts cannot be told apart without rendering them, so there the name has to do. */
export function isSnapshotController(driver: Driver | undefined, chart: string, values: object): boolean {
  return driver?.chart?.runsSnapshotController?.({ ...values }) ?? /snapshot-controller$/.test(chart);
}
