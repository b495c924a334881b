import { findPath, type Path } from '../../../core/data';
import { isDestroyed } from '../../../core/fate/outcome';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, isVolume, type Resource } from '../../../core/model/resource';
import { dataAtRiskOf } from './data-at-risk';

/** Such as a pod's `claimName`, an operator's `existingClaim` or a backup's `sourcePVC`. */
const isClaimField = (path: Path): boolean => path.slice(-2).some((step) => /claim|pvc/i.test(String(step)));

function usesClaim({ object, namespace }: Resource, claim: Resource): boolean {
  if (namespace !== claim.namespace) return false;
  const withoutOrdinal = (name: string): string => name.replace(/-\d+$/, '-');
  const fromTemplates = asStatefulSet(object)?.claimsOf(0) ?? [];
  return (
    fromTemplates.some(({ metadata }) => withoutOrdinal(metadata.name) === withoutOrdinal(claim.name)) ||
    findPath(object.spec, (scalar, path) => scalar === claim.name && isClaimField(path)) !== undefined
  );
}

function uses(user: Resource, storage: Resource): boolean {
  if (!isVolume(storage)) return usesClaim(user, storage);
  const { name, namespace } = storage.claimRef;
  return (
    isClaim(user) &&
    (user.volumeName === storage.name || (user.name === name && user.namespace === namespace))
  );
}

/** Whether a claim or a volume that leaves Git is still in use, or gives way to a new one, which starts empty. */
export function isStillNeeded(storage: Resource, comparison: Comparison): boolean {
  const mayReplace = (added: Resource): boolean =>
    (added.name === storage.name ||
      added.owner?.target === storage.owner?.target ||
      (added.namespace !== undefined && added.namespace === storage.namespace)) &&
    added.kind !== 'Namespace' &&
    dataAtRiskOf(added)?.holdsData === true;
  return comparison.objects.some((pair) => {
    const { before, after } = pair;
    if (after) return uses(after, storage) || (!before && mayReplace(after));
    // A workload that leaves Git and is not deleted goes on running. A claim that leaves has a finding of its own.
    return before && !isClaim(before) && uses(before, storage) && !isDestroyed(comparison.fateOf(pair));
  });
}
