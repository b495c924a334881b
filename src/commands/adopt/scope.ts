import { textAt, unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { ClusterFacts } from '../../../core/facts';
import type { WrittenResource } from '../../load/manifests/documents';
import type { OwnApplication } from './own-objects';
import { chooseCluster, clusterOf, placementOf, type Placement } from './placement';

/** The one cluster, of those in the input, that the file is for. */
export interface Scope {
  /** Undefined when no Application tells. */
  readonly cluster?: string;
  readonly placement: Placement;
  readonly own: readonly OwnApplication[];
}

/** `applications` deploy a chart or a class. Throws a Failure when the cluster is the user's to choose. */
export function scopeOf(
  applications: readonly WrittenResource[],
  allOwn: readonly OwnApplication[],
  facts: ClusterFacts,
  wanted?: string,
): Scope {
  // The root always deploys to Argo CD's own cluster, so it says nothing about the destination.
  const folders = allOwn.filter(({ folder }) => folder !== 'root');
  const deploying = [...applications, ...folders.map(({ resource }) => resource)];
  const cluster = chooseCluster(deploying, wanted);
  const here = deploying.filter((one) => clusterOf(one) === cluster);
  const prefixes = folders.filter(({ resource }) => here.includes(resource)).map(({ prefix }) => prefix);
  const own = allOwn.filter(({ prefix }) => prefixes.includes(prefix) || here.length === deploying.length);
  const roots = unique(
    own.flatMap(({ folder, resource }) =>
      folder === 'root' ? (textAt(resource.object, 'spec.source.path') ?? []) : [],
    ),
  );
  if (roots.length > 1)
    throw new Failure(`The input holds several clusters: ${roots.join(', ')}.`, 'Name the folder of one.');
  return {
    cluster,
    placement: placementOf(here, own, cluster, facts),
    own: unique(own, ({ folder }) => folder),
  };
}
