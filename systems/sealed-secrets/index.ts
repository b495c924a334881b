import { secretNamedBy } from '../common/maker';
import type { System } from '../common/system';

/** The controller ignores a name in the template. */
export const sealedSecrets: System = {
  makers: [{ group: 'bitnami.com', kind: 'SealedSecret', makes: (object) => [secretNamedBy(object)] }],
};
