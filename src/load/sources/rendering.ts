import { groupBy, unique } from '../../../core/data';
import type { Failure } from '../../../core/errors';
import type { Subject } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Render } from '../../../core/model/release';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { once } from '../../../core/read';
import { ClusterRenderer } from '../helm/cluster-renderer';
import { FetchFailure, Unreachable } from '../helm/fetch-failure';
import type { HelmOptions } from '../helm/toolbox';
import { Kustomizer } from '../kustomize/kustomizer';
import type { ApplicationNode } from './application-node';
import type { ApplicationGraph } from './discovery';
import type { Renderers } from './root-set';
import { excuseGuesses } from './stand-ins';

/**
 * With `--offline`, a chart that is not cached is only listed as unchecked, because any repository may refer to
 * unreachable charts. If the model must hold the whole cluster, the missing chart stays a failure. An Application that `isNew`
 * has no data yet, so its chart is also excused if it is out of reach. A chart that does not exist is never excused for that.
 */
export function excuseOffline(
  cluster: Cluster,
  { offline, charts }: HelmOptions,
  isNew?: (subject: Subject) => boolean,
): Cluster {
  if ((!offline && !isNew) || cluster.isComplete) return cluster;
  const isExcused = (subject: Subject, failure?: Failure): boolean =>
    failure instanceof FetchFailure &&
    (offline === true ||
      (isNew?.(subject) === true && (charts !== undefined || failure instanceof Unreachable)));
  const excuse = <T extends Pick<UncheckedInput, 'reason' | 'failure'>>(subject: Subject, input: T): T =>
    isExcused(subject, input.failure)
      ? { ...input, reason: input.failure?.message, failure: undefined }
      : input;
  const renders = cluster.renders.map((render): Render =>
    render.state === 'rendered' ? render : excuse(render.release, render),
  );
  return cluster.with({
    renders,
    uncheckedInputs: cluster.uncheckedInputs.map((input) => excuse(input.subject, input)),
  });
}

export function renderClusters({ instances, loader }: ApplicationGraph): Promise<Cluster[]> {
  const { helm } = loader.renderers;
  const clusters = instances.flatMap((instance) =>
    instance.clusterNames.map((name) => instance.clusterOf(name)),
  );
  return Promise.all(
    clusters.map(async (cluster) =>
      excuseOffline(excuseGuesses(await helm.render(cluster, cluster.releases)), helm.tools.options),
    ),
  );
}

const failedRenders = once((clusters: readonly Cluster[]) =>
  groupBy(
    clusters.flatMap(({ renders }) => renders).filter((render) => render.state !== 'rendered'),
    ({ release }) => release,
  ),
);

/** Why some objects of an Application are not known. Undefined if all its objects are known. */
export function whyUnrendered(node: ApplicationNode, clusters: readonly Cluster[]): string | undefined {
  const failed = node.releases.flatMap((release) =>
    release.isInflated ? [] : (failedRenders(clusters).get(release) ?? []),
  );
  const [first] = [...node.uncheckedSources, ...failed];
  return first && (first.failure?.message ?? first.reason);
}

/** An entry of `applications` in the JSON report. */
export interface ApplicationCoverage {
  readonly name: string;
  readonly parent: string | null;
  readonly rendered: boolean;
  readonly reason?: string;
}

export const nodesOf = (graphs: readonly ApplicationGraph[]): ApplicationNode[] =>
  graphs.flatMap(({ instances }) => instances.flatMap(({ nodes }) => nodes));

export function coverageOf(
  graphs: readonly ApplicationGraph[],
  clusters: readonly Cluster[],
): ApplicationCoverage[] {
  return nodesOf(graphs)
    .filter(({ isSet }) => !isSet)
    .map((node) => {
      const reason = whyUnrendered(node, clusters);
      return {
        name: node.resource.name,
        parent: node.parent?.resource.name ?? null,
        rendered: reason === undefined,
        reason,
      };
    });
}

export function createRenderers(...options: ConstructorParameters<typeof ClusterRenderer>): Renderers {
  const helm = new ClusterRenderer(...options);
  return { helm, kustomize: new Kustomizer(helm.tools, helm.store) };
}

/** The failures that kept this machine from rendering. Each cause is listed once. */
export function failuresOf(clusters: readonly Pick<Cluster, 'renders' | 'uncheckedInputs'>[]): Failure[] {
  const failures = clusters.flatMap(({ renders, uncheckedInputs }) =>
    [...renders.filter((render) => render.state !== 'rendered'), ...uncheckedInputs].flatMap(
      ({ failure }) => failure ?? [],
    ),
  );
  return unique(failures, ({ message }) => message);
}
