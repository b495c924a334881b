import type { Path } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Release, Render, RenderedRelease } from '../../../core/model/release';
import { isCrd, type Resource } from '../../../core/model/resource';
import { ChartStore } from './chart-store';
import { ReleaseRenderer, type HelmRender } from './release-renderer';
import { Toolbox, type HelmOptions } from './toolbox';

const apisOf = (resources: readonly Resource[]): string[] =>
  resources.filter(isCrd).flatMap(({ apis }) => apis);
const resourcesOf = (render: Render | undefined): readonly Resource[] =>
  render?.state === 'rendered' ? render.resources : [];

/** A CRD that an earlier round rendered stays, even if the chart leaves it out once the cluster has it. */
function withCrdsOf(earlier: Render | undefined, render: HelmRender): HelmRender {
  if (render.state !== 'rendered') return render;
  const present = new Set(render.resources.map(({ target }) => target));
  const crds = resourcesOf(earlier).filter((resource) => isCrd(resource) && !present.has(resource.target));
  return { ...render, resources: [...crds, ...render.resources] };
}

/** Adds to a cluster what its charts render. Nothing is fetched or rendered before it is asked for. */
export class ClusterRenderer {
  public readonly counts: Toolbox['counts'];
  public readonly tools: Toolbox;
  public readonly store: ChartStore;
  public readonly releases: ReleaseRenderer;

  public constructor(options: HelmOptions, storeFor = (tools: Toolbox): ChartStore => new ChartStore(tools)) {
    this.tools = new Toolbox(options);
    this.counts = this.tools.counts;
    this.store = storeFor(this.tools);
    this.releases = new ReleaseRenderer(this.store, this.tools);
  }

  /** Renders the `selected` releases. Other releases are rendered only if a selected chart looks for CRDs. */
  public async render(cluster: Cluster, selected: readonly Release[]): Promise<Cluster> {
    const asksForCrds = await Promise.all(selected.map((release) => this.releases.asksForCrds(release)));
    const renders = await this.inRounds(cluster, asksForCrds.includes(true) ? cluster.releases : selected);
    return cluster.with({ renders: renders.filter(({ release }) => selected.includes(release)) });
  }

  /** Finds the values that have no effect, in the releases that were rendered. `pathsToTry` narrows the search. */
  public async probe(
    cluster: Cluster,
    pathsToTry?: (render: RenderedRelease) => readonly Path[],
  ): Promise<Cluster> {
    const probed = async (render: Render): Promise<Render> => {
      if (render.state !== 'rendered') return render;
      const paths = pathsToTry?.(render);
      return paths?.length === 0 ? render : this.releases.withDeadValues(render as HelmRender, paths);
    };
    return cluster.with({ renders: await Promise.all(cluster.renders.map(probed)) });
  }

  /** From its second sync on, a release sees all CRDs of the cluster, including its own. It may need them to render. */
  private async inRounds(cluster: Cluster, releases: readonly Release[]): Promise<HelmRender[]> {
    const { facts, written } = cluster;
    const served = new Set(apisOf(written));
    let renders: HelmRender[] = [];
    for (let known = -1; known < served.size;) {
      known = served.size;
      const round = await Promise.all(
        releases.map((release) => this.releases.render(release, facts, [...served])),
      );
      renders = round.map((render, index) => withCrdsOf(renders[index], render));
      for (const api of apisOf(renders.flatMap(resourcesOf))) served.add(api);
    }
    const isPartial = cluster.uncheckedInputs.length > 0 || renders.some(({ state }) => state === 'skipped');
    if (cluster.isComplete || !isPartial) return renders;
    // A release that could not be rendered may install the CRD that this chart requires.
    const withAsked = async (failed: HelmRender): Promise<HelmRender> => {
      const asked = failed.state === 'failed' ? await this.releases.apisAskedBy(failed.release) : [];
      const again =
        asked.length > 0 ? await this.releases.render(failed.release, facts, [...served, ...asked]) : failed;
      return again.state === 'rendered' ? again : failed;
    };
    return Promise.all(renders.map(withAsked));
  }
}
