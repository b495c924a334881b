import type { WaiverProps } from '../../../charts/props/cluster';
import { listAt, type Data } from '../../../core/data';
import type { Subject, Waiver } from '../../../core/finding';
import { coerce, type JsonSchema } from './coerce';
import { locateIn, type Layer } from './layers';
import { validate, type ConfigFinding } from './validate';

/** The waivers of one layer. They add up, so unlike other lists they are read before layers merge. */
export function readWaivers(
  schema: JsonSchema,
  data: Data,
  layer: Layer,
  cluster: string,
  problems: ConfigFinding[],
): Waiver[] {
  const entries = coerce({ items: schema }, data.allow, ['allow']);
  if (entries === undefined) return [];
  if (!Array.isArray(entries)) {
    const hint = 'Start each waiver with "- rule:".';
    problems.push({ rule: 'invalid-value', at: ['allow'], message: 'allow must be a list.', hint });
  }
  return listAt(entries, []).flatMap((entry, index) => {
    const known = problems.length;
    const waiver = validate<WaiverProps>(schema, entry, ['allow', index], problems);
    // A waiver with a misspelt `cluster` or `change` would cover more than was meant.
    if (waiver === undefined || problems.length > known) return [];
    const subject: Subject = {
      cluster,
      target: waiver.target,
      locate: (at) => locateIn([layer], ['allow', index, ...at]),
    };
    return [{ ...(cluster && { cluster }), ...waiver, path: ['allow', index], subject }];
  });
}
