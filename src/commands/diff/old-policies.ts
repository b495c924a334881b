import { sameData, valueAt } from '../../../core/data';
import { Comparison } from '../../../core/model/comparison';
import { isApplication, type Resource } from '../../../core/model/resource';

const policyOf = ({ object }: Resource): unknown => valueAt(object, 'spec.syncPolicy');

/** The Application of a folder of `dist/` may sync a commit before the root has given it its new sync policy. */
export function withOldPolicies(comparison: Comparison): Comparison {
  const { before, after, edits } = comparison;
  const racing = comparison
    .inBoth(isApplication)
    .filter((pair) => pair.before.automated && !sameData(policyOf(pair.before), policyOf(pair.after)))
    .filter((pair) => before.written.some(({ owner }) => owner?.target === pair.before.target));
  if (racing.length === 0) return comparison;
  const written = after.written.map(
    (resource) => racing.find((pair) => pair.after === resource)?.before ?? resource,
  );
  return new Comparison(before, after, edits, [new Comparison(before, after.with({ written }), edits)]);
}
