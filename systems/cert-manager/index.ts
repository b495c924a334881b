import { secretNamedBy } from '../common/maker';
import type { System } from '../common/system';

export const certManager: System = {
  makers: [
    {
      group: 'cert-manager.io',
      kind: 'Certificate',
      makes: (object) => [{ ...secretNamedBy(object, 'spec.secretName'), outlivesMaker: true }],
    },
  ],
};
