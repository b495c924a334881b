import { posix } from 'node:path';
import { isArgocdObject } from '../../../core/argocd/application';
import { isSynced } from '../../../core/argocd/hooks';
import { commitParameters } from '../../../core/argocd/variables';
import { cached, sameData, unique } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import { builtinApiVersions } from '../../../core/kubernetes/builtin-apis';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release, Render, RenderedRelease } from '../../../core/model/release';
import { toResource, type Resource } from '../../../core/model/resource';
import { resourcesIn, type WrittenResource } from '../manifests/documents';
import { withOtherCommit } from '../manifests/parameters';
import { expandValueFiles } from '../manifests/value-globs';
import {
  chartIn,
  stableObjects,
  valuesIn,
  withCommitNames,
  type StableObject,
  type Variant,
} from './random-output';
import { KeysOfChart } from './chart-keys';
import type { ChartStore, LoadedChart } from './chart-store';
import { findDeadValues, type Probed } from './dead-values';
import { exponentsIn } from './exponents';
import { renderKey, safeReason, type RenderRequest, type Renderer } from './renderer';

/** With what it takes to render the release again with other values. */
export type HelmRender =
  | Exclude<Render, RenderedRelease>
  | (RenderedRelease & { readonly request: RenderRequest; readonly output: string });

function servedApis(
  { source }: Release,
  facts: ClusterFacts,
  kubernetes: string,
  crds: readonly string[],
): string[] {
  // Argo CD lists a group version beside each of its kinds.
  const declared = facts.apiVersions.flatMap((api) => [api, api.replace(/\/[A-Z]\w*$/, '')]);
  const stated = source.helm.apiVersions;
  return unique(
    stated.length > 0 ? stated : [...builtinApiVersions(kubernetes), ...declared, ...crds],
    String,
  ).sort();
}

/** Renders one release as Argo CD would. What several clusters share is rendered and parsed once. */
export class ReleaseRenderer {
  private readonly keys = new Map<string, KeysOfChart>();
  private readonly worlds = new Map<string, LoadedChart>();
  private readonly parsed = new Map<string, WrittenResource[]>();
  private readonly probes = new Map<string, Promise<Probed>>();

  public constructor(
    private readonly store: ChartStore,
    private readonly renderer: Renderer,
  ) {}

  /** `crds` are the APIs that the cluster's CRDs serve. */
  public async render(release: Release, facts: ClusterFacts, crds: readonly string[]): Promise<HelmRender> {
    const { uncheckedReason, isBroken } = release;
    if (uncheckedReason !== undefined)
      return { state: isBroken ? 'failed' : 'skipped', release, reason: uncheckedReason };
    // Helm would run it with access to this machine's environment.
    if (release.releaseName.includes('{{'))
      return {
        state: 'skipped',
        release,
        reason: 'The release name is a template, which Stowage does not run.',
      };
    try {
      return await this.template(release, await this.store.chartOf(release), facts, crds);
    } catch (error) {
      if (error instanceof Failure)
        return { state: 'skipped', release, reason: 'The chart could not be rendered.', failure: error };
      if (!(error instanceof InputError)) throw error;
      const reason = hideSecrets(error.message, release.values, possibleSecrets(release.values));
      const place = error.line === undefined ? '' : `In its output, line ${error.line}: `;
      return { state: 'failed', release, reason: place + reason };
    }
  }

  /** False too when the chart cannot be had, which rendering reports. */
  public async asksForCrds(release: Release): Promise<boolean> {
    const chart = await this.store.chartOf(release).catch(() => undefined);
    return chart !== undefined && this.keysOf(chart).asksForCrds;
  }

  /** The APIs of CRDs that its templates name in full. Those of OpenShift would make it another cluster. */
  public async apisAskedBy(release: Release): Promise<string[]> {
    const chart = await this.store.chartOf(release).catch(() => undefined);
    const templates = [...(chart?.files ?? [])].filter(([path]) => path.includes('templates/'));
    return templates
      .flatMap(([, content]) => [...content.toString().matchAll(/APIVersions\.Has\s+"([\w-]+\.[\w./-]+)"/g)])
      .map(([, api = '']) => api)
      .filter(
        (api) => !/openshift\.io|(?<!snapshot\.storage|gateway\.networking|autoscaling)\.k8s\.io/.test(api),
      );
  }

  public async withDeadValues(render: HelmRender): Promise<Render> {
    if (render.state !== 'rendered') return render;
    const { request, output } = render;
    const probe = (): Promise<Probed> =>
      findDeadValues(this.renderer, request, this.keysOf(request.chart), output);
    return { ...render, ...(await cached(this.probes, renderKey(request), probe)) };
  }

  private async template(
    release: Release,
    chart: LoadedChart,
    facts: ClusterFacts,
    crds: readonly string[],
  ): Promise<HelmRender> {
    const {
      values,
      source: { helm },
      application,
      cluster,
    } = release;
    const has = (file: string): boolean => chart.files.has(posix.normalize(file));
    const isOutside = (file: string): boolean => /^\/|\.\./.test(file);
    const valueFiles = expandValueFiles(release.chartValueFiles, () => [...chart.files.keys()]);
    const lacking = valueFiles.find(
      (file) => !has(file) && (isOutside(file) || !helm.ignoreMissingValueFiles),
    );
    if (lacking !== undefined)
      return {
        state: isOutside(lacking) ? 'skipped' : 'failed',
        release,
        reason: `The values file ${lacking} is not in the chart.`,
      };

    const [keys, kubernetes] = [this.keysOf(chart), helm.kubeVersion || facts.kubernetes];
    // A chart that never asks renders the same for all clusters.
    const apiVersions = keys.uses(/APIVersions/) ? servedApis(release, facts, kubernetes, crds) : [];
    const request = {
      chart,
      release: { ...release, chartValueFiles: valueFiles.filter(has) },
      values,
      kubernetes,
      apiVersions,
    };
    const { output, error } = await this.renderer.render(request);
    if (output === undefined)
      return {
        state: release.isInflated ? 'skipped' : 'failed',
        release,
        reason: safeReason(error, chart, values),
      };
    const printed = this.parse(output);
    const isRandom = keys.mayBeRandom || !sameData(values, valuesIn(values, 0));
    const steady: readonly StableObject[] = isRandom
      ? stableObjects(...(await Promise.all([this.renderIn(0, request), this.renderIn(1, request)])))
      : printed;
    const parameters = commitParameters(release.source);
    const later =
      parameters.length > 0
        ? await this.renderer.render({ ...request, values: withOtherCommit(values, parameters) })
        : undefined;
    if (later && later.output === undefined)
      return {
        state: 'skipped',
        release,
        reason: `It fails with another commit in $ARGOCD_APP_REVISION: ${safeReason(later.error, chart, values)}`,
      };
    const objects = later ? withCommitNames(steady, this.parse(later.output)) : steady;
    // Findings on a rendered object point at the release in the user's input.
    const locate: Resource['locate'] = (at) =>
      release.locate(at[0] === 'values' || at[0] === 'namespace' ? at : []);
    const isOwn = ({ object }: StableObject): boolean =>
      !release.isInflated && !(release.isFollowed && isArgocdObject(object));
    const resources = objects
      .filter(isOwn)
      .map(({ object, hasUnstableIdentity }) =>
        toResource(object, { cluster, locate, owner: application, renderedBy: release, hasUnstableIdentity }),
      );
    return {
      state: 'rendered',
      release,
      resources,
      chart,
      keys,
      exponents: () => exponentsIn(printed),
      request,
      output,
    };
  }

  private async renderIn(world: Variant, request: RenderRequest): Promise<KubeObject[]> {
    const { chart, values, release } = request;
    const again = { ...request, again: world === 1 };
    const fixedChart = cached(this.worlds, `${chart.digest} ${world}`, () => chartIn(chart, world));
    const fixed = await this.renderer.render({
      ...again,
      chart: fixedChart,
      values: valuesIn(values, world),
    });
    // A chart may refuse a stand-in, as one that checks a password's strength does. Then chance has to do.
    const { output } = fixed.output === undefined ? await this.renderer.render(again) : fixed;
    if (output !== undefined) return this.parse(output).map(({ object }) => object);
    throw new Failure(
      `${release.chartName} ${release.revision} renders on one try and fails on the next.`,
      'Set the values for which it makes random text, or pass --no-render.',
    );
  }

  private parse(output: string): WrittenResource[] {
    return cached(this.parsed, output, () =>
      resourcesIn(output, '', { allowDuplicateKeys: true }).filter(isSynced),
    );
  }

  private keysOf(chart: LoadedChart): KeysOfChart {
    return cached(this.keys, chart.digest, () => new KeysOfChart(chart.files));
  }
}
