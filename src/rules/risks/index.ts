import type { Finding } from '../../../core/finding';
import type { FieldComparer } from '../../../core/differences';
import type { ClusterPairs } from '../../../core/comparison';
import { changedClasses, changedDefault } from './classes';
import { changedDestinations, movedRoot } from './destinations';
import { immutableFields } from './immutable';
import { liftedProtections, removedFiles } from './protections';
import { changedReleases } from './releases';
import { refusedChanges, stuckProjects } from './refusals';
import {
  deleteHooks,
  destroyedObjects,
  removedCluster,
  removedCrdVersions,
  removedDrivers,
  removedObjects,
} from './removals';
import { widerRights } from './rights';
import { movedBackendValues, movedVolumes, removedDriverParts, scaledAwayClaims } from './workloads';

const RISKS: readonly ((pairs: ClusterPairs, comparer: FieldComparer) => Finding[])[] = [
  removedDrivers,
  removedObjects,
  removedCrdVersions,
  deleteHooks,
  destroyedObjects,
  refusedChanges,
  stuckProjects,
  immutableFields,
  changedClasses,
  changedReleases,
  movedVolumes,
  movedBackendValues,
  scaledAwayClaims,
  removedDriverParts,
  changedDestinations,
  liftedProtections,
  removedFiles,
  changedDefault,
  widerRights,
  movedRoot,
];

export function risksOf(pairs: ClusterPairs, comparer: FieldComparer): Finding[] {
  if (pairs.objects.every(({ before }) => before === undefined)) return [];
  if (!pairs.objects.some(({ after }) => after?.folder === 'root')) return [removedCluster(pairs)];
  return RISKS.flatMap((rule) => rule(pairs, comparer));
}
