import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import { apiMismatchesOf } from '../../rules/schemas/api-mismatches';

/** Whether the API server refuses the name or the group of an object, so that no version of it can ever have existed. */
export function hasImpossibleIdentity(resource: Resource, cluster: Cluster): boolean {
  const isInItsGroup = knownScope(groupKindOf(resource.object)) !== undefined;
  return apiMismatchesOf(resource, cluster).some(
    ({ path, whyUncertain }) =>
      !whyUncertain && (path.join('.') === 'metadata.name' || (path[0] === 'apiVersion' && !isInItsGroup)),
  );
}
