import type { WaiverProps } from '../../../charts/props/cluster';
import { listAt, type Data } from '../../../core/data';
import type { Subject, Waiver } from '../../../core/finding';
import { coerce, type JsonSchema } from './coerce';
import { locateIn, type Layer } from './layers';
import { invalidValue, validate, type ConfigFinding } from './validate';

/** The waivers of one layer. Other lists replace each other, but waivers add up, so they are read before the merge. */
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
    problems.push(invalidValue(['allow'], 'allow must be a list.', hint));
  }
  return listAt(entries, []).flatMap((entry, index) => {
    const countBefore = problems.length;
    const waiver = validate<WaiverProps>(schema, entry, ['allow', index], problems);
    // A waiver with a misspelt `cluster` or `change` would cover more than was meant.
    if (waiver === undefined || problems.length > countBefore) return [];
    const subject: Subject = {
      cluster,
      target: waiver.target,
      locate: (at) => locateIn([layer], ['allow', index, ...at]),
    };
    return [{ ...(cluster && { cluster }), ...waiver, path: ['allow', index], subject }];
  });
}
