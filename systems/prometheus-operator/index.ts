import { textAt, valueAt } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import { claimsAt, deletedIf, present, type DataKind } from '../common/data-kind';
import type { System } from '../common/system';
import * as read from '../../core/read';

const TEMPLATE = 'spec.storage.volumeClaimTemplate';
const POLICY = 'persistentVolumeClaimRetentionPolicy';

const deletesWhenScaled = (object: KubeObject): boolean =>
  textAt(object, `spec.${POLICY}.whenScaled`) === 'Delete';

function kindOf(kind: string, defaultName: (name: string) => string): DataKind {
  return {
    group: 'monitoring.coreos.com',
    kind,
    claims(object) {
      // Each of these wins over a claim template.
      if (present(object, 'spec.storage.emptyDir', 'spec.storage.ephemeral').length > 0) return [];
      const name = textAt(object, `${TEMPLATE}.metadata.name`) ?? defaultName(object.metadata.name);
      const retention = deletedIf(
        `${POLICY}.whenDeleted`,
        textAt(object, `spec.${POLICY}.whenDeleted`),
        'Delete',
      );
      const shards = read.number(valueAt(object, 'spec.shards')) || 1;
      return present(object, TEMPLATE).map((at) => ({ ...claimsAt(object, at, name, retention), shards }));
    },
    // The operator deletes a StatefulSet whose template changes, and that of a shard that goes.
    whenDropped: ({ areDeleted }) => (areDeleted ? 'deleted' : 'left'),
    survivesRecreation: true,
    exposures: (object) => ({ 'its claims go when it scales down': deletesWhenScaled(object) }),
  };
}

export const prometheusOperator: System = {
  name: 'Prometheus Operator',
  kinds: [
    kindOf('Prometheus', (name) => `prometheus-${name}-db`),
    kindOf('Alertmanager', (name) => `alertmanager-${name}-db`),
    kindOf('ThanosRuler', (name) => `thanos-ruler-${name}-data`),
  ],
};
