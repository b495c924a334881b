import { isCrd } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';

export const crdVersionDropped = defineRule('crd-version-dropped', 'diff', {
  severity: 'warning',
  why: 'A CRD drops a version in which objects are no longer written. A cluster that ever stored an object in that version still lists it under `status.storedVersions`, and there the API server refuses the CRD. Git cannot tell how old a cluster is. Dropping the current storage version is reported as `object-removed`.',
  fix: 'Before the merge, look at `status.storedVersions` of the CRD. If the version is there, write every object again and take it off that list.',
  change: (comparison) =>
    comparison.inBoth(isCrd).flatMap(({ before, after }) => {
      const kept = after.versions.map(({ name }) => name);
      const names = before.versions.map(({ name }) => name).filter((name) => !kept.includes(name));
      if (names.length === 0) return [];
      return {
        subject: after,
        states: names,
        at: ['version'],
        message: `${after.target} drops ${names.join(' and ')}. If the cluster ever stored objects that way, which Git cannot tell, the API server refuses the CRD and the sync fails halfway through the upgrade. The objects stay.`,
        hint: `Before the merge, run kubectl get crd ${after.name} -o jsonpath='{.status.storedVersions}'. If that lists ${names.join(' or ')}, migrate the stored objects first.`,
      };
    }),
});
