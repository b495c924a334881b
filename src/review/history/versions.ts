import { groupBy } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';

/** An object as one commit had it. `resource` is undefined if the commit lacked it. */
export interface Version {
  readonly commit: string;
  readonly resource?: Resource;
  readonly cluster?: Cluster;
}

/** The cluster with some objects replaced by earlier versions, or left out if they were never created. */
export function withVersions(cluster: Cluster, versions: ReadonlyMap<string, Version>): Cluster {
  // Only `resources` have their effective namespace. Releases that render alike share their objects, so the owner counts too.
  const placed = groupBy(cluster.resources, ({ object }) => object);
  const replaced = (resource: Resource): Resource | [] => {
    const copy = placed.get(resource.object)?.find(({ owner }) => owner?.object === resource.owner?.object);
    const version = copy && versions.get(identityOf(copy));
    if (!version) return resource;
    const { owner, renderedBy, stableKey, cluster: name } = resource;
    return version.resource ? { ...version.resource, owner, renderedBy, stableKey, cluster: name } : [];
  };
  const renders = cluster.renders.map((render) =>
    render.state === 'rendered' ? { ...render, resources: render.resources.flatMap(replaced) } : render,
  );
  return cluster.with({ written: cluster.written.flatMap(replaced), renders });
}
