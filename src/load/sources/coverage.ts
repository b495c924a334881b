import { cached, groupBy } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Release, Render } from '../../../core/model/release';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { HelmOptions } from '../helm/toolbox';
import type { ApplicationNode } from './application-node';
import type { Followed } from '.';
import { FetchFailure } from '../helm/download';

/** What `--offline` keeps from being fetched is the user's choice, and no failure of the machine. */
export function excuseOffline(cluster: Cluster, { offline }: HelmOptions): Cluster {
  if (!offline) return cluster;
  const excuse = <T extends Pick<UncheckedInput, 'reason' | 'failure'>>(one: T): T =>
    one.failure instanceof FetchFailure ? { ...one, reason: one.failure.message, failure: undefined } : one;
  const renders = cluster.renders.map((render): Render =>
    render.state === 'rendered' ? render : excuse(render),
  );
  return cluster.with({ renders, uncheckedInputs: cluster.uncheckedInputs.map(excuse) });
}

const failuresByRun = new Map<readonly Cluster[], Map<Release, Exclude<Render, { state: 'rendered' }>[]>>();

/** Why some of a branch's objects are not known. Undefined when all are. */
export function gapOf({ gaps, releases }: ApplicationNode, clusters: readonly Cluster[]): string | undefined {
  const failures = cached(failuresByRun, clusters, () =>
    groupBy(
      clusters.flatMap(({ renders }) => renders).filter((render) => render.state !== 'rendered'),
      ({ release }) => release,
    ),
  );
  const failed = releases.flatMap((release) => (release.isInflated ? [] : (failures.get(release) ?? [])));
  const [first] = [...gaps, ...failed];
  return first && (first.failure?.message ?? first.reason);
}

/** Every cluster, with all its charts rendered. */
export function renderAll({ instances, follower }: Followed): Promise<Cluster[]> {
  const { renderer, facts } = follower.surroundings;
  const clusters = instances.flatMap((installation) =>
    installation.clusterNames.map((name) => installation.clusterOf(name, facts)),
  );
  return Promise.all(
    clusters.map(async (cluster) =>
      excuseOffline(await renderer.render(cluster, cluster.releases), renderer.tools.options),
    ),
  );
}

export interface Covered {
  readonly name: string;
  /** The Application or ApplicationSet that it comes from. */
  readonly parent: string | null;
  readonly rendered: boolean;
  readonly reason?: string;
}

/** Each Application, and whether all its objects are known. */
export function coverageOf({ instances }: Followed, clusters: readonly Cluster[]): Covered[] {
  return instances
    .flatMap(({ nodes }) => nodes.filter(({ isSet }) => !isSet))
    .map((branch) => {
      const reason = gapOf(branch, clusters);
      return {
        name: branch.resource.name,
        parent: branch.parent?.resource.name ?? null,
        rendered: reason === undefined,
        reason,
      };
    });
}
