import { secretUses } from '../../../charts/drivers/secret-uses';
import { groupBy, mapAt } from '../../../core/data';
import { unchecked } from '../../../core/finding';
import type { LiveSecret } from '../../../core/model/live-cluster';
import { reference, SECRET } from './api';
import type { ClusterReader } from './reader';

/** No value of a Secret gets past this function. */
export async function readSecrets(reader: ClusterReader): Promise<LiveSecret[]> {
  const secrets: LiveSecret[] = [];
  for (const [id, uses] of groupBy(secretUses(reader.desired), (use) => `${use.namespace}/${use.name}`)) {
    const [{ subject, name, namespace }] = uses;
    if (namespace === '' || /\$\{|\{\{/.test(id)) {
      const reason = `The Secret ${id}: its name or namespace is not known before it is used.`;
      reader.unchecked.push(unchecked(subject, reason));
      continue;
    }
    const request = reader.api.get(reference(SECRET, name, namespace)).then((secret) => {
      const data = mapAt(secret, 'data');
      secrets.push({ id, uses, keys: secret && Object.keys(data).filter((key) => data[key]) });
    });
    await reader.unlessForbidden(`The Secret ${id}`, request, subject);
  }
  return secrets;
}
