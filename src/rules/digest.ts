import { createHash } from 'node:crypto';
import { canonical } from '../../core/data';
import type { Resource } from '../../core/model/resource';
import type { Risk } from '../../core/model/rule';

/**
 * Identifies one change to one object, so that a waiver with this digest covers no other change. It is made of data
 * alone, so a new wording never alters it. The Application and the namespace tell apart objects of the same name.
 */
export function digestOf(ruleId: string, { subject, states }: Risk): string {
  const { target, owner, namespace }: Partial<Resource> = subject;
  const data = canonical([ruleId, target, owner?.target, namespace, states]);
  return createHash('sha256').update(data).digest('hex').slice(0, 12);
}
