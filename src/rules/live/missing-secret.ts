import type { LiveSecret } from '../../../core/model/live-cluster';
import type { Observation, Rule } from '../../../core/model/rule';
import { listed } from '../../../core/text';

function brokenUses({ id, uses, keys }: LiveSecret): Observation[] {
  return uses.flatMap(({ subject, at, key }) => {
    if (keys === undefined) {
      const hint = `Create it${key === undefined ? '' : ` with the key ${key}`}, or correct the reference.`;
      return { subject, at, message: `The Secret ${id} does not exist.`, hint };
    }
    if (key === undefined || keys.includes(key)) return [];
    const hint = `Add it, or correct the reference. The Secret's keys: ${listed(keys) || 'none'}.`;
    return { subject, at, message: `The Secret ${id} has no value under the key ${key}.`, hint };
  });
}

export const missingSecret: Rule = {
  id: 'missing-secret',
  stage: 'status',
  severity: 'error',
  why: 'A driver or a class refers to a Secret or a key that is not there. The pod does not start, or mounts fail.',
  fix: 'Create the Secret, or correct the reference.',
  live: ({ secrets }) => secrets.flatMap(brokenUses),
};
