import { textAt } from '../../core/data';
import { secretNamedBy } from '../common/maker';
import type { System } from '../common/system';

const group = 'external-secrets.io';

const ownsSecret = (object: unknown, spec: string): boolean =>
  (textAt(object, `${spec}.target.creationPolicy`) ?? 'Owner') === 'Owner';

export const externalSecrets: System = {
  apis: [
    {
      group,
      charts: ['external-secrets'],
      namespaced: 'ExternalSecret PushSecret SecretStore',
      cluster: 'ClusterExternalSecret ClusterPushSecret ClusterSecretStore',
    },
    {
      group: 'generators.external-secrets.io',
      charts: ['external-secrets'],
      namespaced: 'Password',
      cluster: 'ClusterGenerator',
    },
  ],
  makers: [
    {
      group,
      kind: 'ExternalSecret',
      makes: (object) => [
        {
          ...secretNamedBy(object, 'spec.target.name'),
          outlivesMaker: !ownsSecret(object, 'spec'),
          isFromVault: true,
        },
      ],
    },
    {
      group,
      kind: 'ClusterExternalSecret',
      makes: (object) => [
        {
          ...secretNamedBy(object, 'spec.externalSecretSpec.target.name', 'spec.externalSecretName'),
          namespace: '*',
          outlivesMaker: !ownsSecret(object, 'spec.externalSecretSpec'),
        },
      ],
    },
  ],
};
