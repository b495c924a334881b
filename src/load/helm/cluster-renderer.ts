import { posix } from 'node:path';
import { mapsAt, sameData, textAt, textsAt, unique, valueAt } from '../../../core/data';
import { builtinApiVersions } from '../../../core/kubernetes/builtin-apis';
import { KINDS, targetOf } from '../../../core/kubernetes/object';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../charts/plan/facts';
import { hookOf } from '../../../core/argocd/hooks';
import { Failure, InputError } from '../../../core/errors';
import { resourcesIn } from '../manifests/documents';
import type { WrittenResource } from '../manifests/documents';
import type { Resource, Release } from '../../../core/cluster';
import { finding } from '../../../core/finding';
import type { Finding } from '../../../core/finding';
import { hideSecrets } from '../../../core/secrets';
import { once } from './cache';
import { chartIn, valuesIn } from './chance';
import type { World } from './chance';
import { steadyObjects } from './unstable';
import { expandValueFiles } from '../manifests/value-globs';
import { ChartKeys } from './chart-keys';
import type { Chart, ChartStore } from './chart-store';
import type { Renderer, RenderRequest } from './renderer';

export interface RenderedRelease {
  readonly state: 'rendered';
  readonly release: Release;
  readonly request: RenderRequest;
  readonly keys: ChartKeys;
  readonly output: string;
  /** What Argo CD would sync. Their places are in `output`. */
  readonly objects: readonly WrittenResource[];
}

export type ReleaseOutcome =
  | RenderedRelease
  | { readonly state: 'failed'; readonly release: Release; readonly reason: string }
  | {
      readonly state: 'skipped';
      readonly release: Release;
      readonly reason: string;
      readonly failure?: Failure;
    };

function apiVersionsOf(crd: KubeObject): string[] {
  if (crd.kind !== 'CustomResourceDefinition') return [];
  return mapsAt(crd, 'spec.versions')
    .filter(({ served }) => served !== false)
    .map((version) => `${textAt(crd, 'spec.group')}/${textAt(version, 'name')}`)
    .flatMap((version) => [version, `${version}/${textAt(crd, 'spec.names.kind')}`]);
}

/** Argo CD runs neither Helm's tests nor its rollback hooks. */
function isSynced({ object }: WrittenResource): boolean {
  const hook = hookOf(object);
  return hook === undefined || hook.runsAtSync || hook.deletePhase !== undefined;
}

/** Renders releases as Argo CD would. What several clusters share is rendered and parsed once. */
export class ClusterRenderer {
  private readonly keys = new Map<string, ChartKeys>();
  private readonly worlds = new Map<string, Chart>();
  private readonly parsed = new Map<string, WrittenResource[]>();

  public constructor(
    public readonly store: ChartStore,
    public readonly renderer: Renderer,
  ) {}

  /**
   * From its second sync on, each release sees all the CRDs of the cluster, its own too. That takes rounds, as a chart
   * may need one to render. A CRD stays once it is there, also when its chart then leaves it out.
   */
  public async renderAll(
    releases: readonly Release[],
    facts: ClusterFacts,
    objects: readonly KubeObject[] = [],
  ): Promise<ReleaseOutcome[]> {
    const served = new Set(objects.flatMap(apiVersionsOf));
    let outcomes: ReleaseOutcome[] = [];
    for (let known = -1; known < served.size;) {
      known = served.size;
      const earlier = outcomes;
      outcomes = await Promise.all(
        releases.map(async (release, index) =>
          withCrdsOf(earlier[index], await this.render(release, facts, [...served])),
        ),
      );
      for (const { object } of outcomes.flatMap(resourcesOf))
        apiVersionsOf(object).forEach((api) => served.add(api));
    }
    return outcomes;
  }

  /** False too when the chart cannot be had, which rendering reports. */
  public async asksForCrds(release: Release): Promise<boolean> {
    const chart = await this.store.chartOf(release).catch(() => undefined);
    return chart !== undefined && this.keysOf(chart).asksForCrds;
  }

  /** A release's objects, without the text that differs from render to render. */
  public async steadyResources(outcome: ReleaseOutcome): Promise<Resource[]> {
    if (outcome.state !== 'rendered') return [];
    const { request, release, keys } = outcome;
    if (!keys.mayBeRandom && sameData(request.values, valuesIn(request.values, 0)))
      return resourcesOf(outcome);
    const renderIn = async (world: World): Promise<KubeObject[]> => {
      const again = { ...request, again: world === 1 };
      const chart = once(this.worlds, `${request.chart.digest} ${world}`, () =>
        chartIn(request.chart, world),
      );
      const fixed = await this.renderer.render({ ...again, chart, values: valuesIn(request.values, world) });
      // A chart may refuse a stand-in, as one that checks a password's strength does. Then chance has to do.
      const { output } = fixed.output === undefined ? await this.renderer.render(again) : fixed;
      if (output !== undefined) return this.objectsIn(output).map(({ object }) => object);
      throw new Failure(
        `${release.chartName} ${release.revision} renders on one try and fails on the next.`,
        'Set the values for which it makes random text, or pass --no-render.',
      );
    };
    const steady = steadyObjects(...(await Promise.all([renderIn(0), renderIn(1)])));
    return steady.map(({ object, hasUnstableIdentity }) => ({
      ...resourceOf(release, object),
      hasUnstableIdentity,
    }));
  }

  private objectsIn(output: string): WrittenResource[] {
    return once(this.parsed, output, () =>
      resourcesIn(output, '', { allowDuplicateKeys: true }).filter(isSynced),
    );
  }

  private keysOf(chart: Chart): ChartKeys {
    return once(this.keys, chart.digest, () => new ChartKeys(chart.files));
  }

  private async render(
    given: Release,
    facts: ClusterFacts,
    moreApis: readonly string[],
  ): Promise<ReleaseOutcome> {
    if (given.obstacle !== undefined)
      return { state: given.isBroken ? 'failed' : 'skipped', release: given, reason: given.obstacle };
    try {
      const chart = await this.store.chartOf(given);
      const has = (file: string): boolean => chart.files.has(posix.normalize(file));
      const valueFiles = expandValueFiles(given.chartValueFiles, () => [...chart.files.keys()]);
      const lacking = valueFiles.find((file) => !has(file));
      if (
        lacking !== undefined &&
        (/^\/|\.\./.test(lacking) || !valueAt(given.source, 'helm.ignoreMissingValueFiles'))
      ) {
        const isOutside = /^\/|\.\./.test(lacking);
        return {
          state: isOutside ? 'skipped' : 'failed',
          release: given,
          reason: `The values file ${lacking} is not in the chart.`,
        };
      }
      const release = { ...given, chartValueFiles: valueFiles.filter(has) };
      const kubernetes = textAt(release.source, 'helm.kubeVersion') || facts.kubernetes;
      const stated = textsAt(release.source, 'helm.apiVersions');
      // Argo CD lists a group version beside each of its kinds.
      const declared = facts.apiVersions.flatMap((api) => [api, api.replace(/\/[A-Z]\w*$/, '')]);
      const served =
        stated.length > 0 ? stated : [...builtinApiVersions(kubernetes), ...declared, ...moreApis];
      // A chart that never asks renders the same for all clusters.
      const apiVersions = this.keysOf(chart).uses(/APIVersions/) ? unique(served, String).sort() : [];
      const request = { chart, release, values: release.values, kubernetes, apiVersions };
      const { output, error } = await this.renderer.render(request);
      if (output === undefined)
        return { state: 'failed', release: given, reason: hideSecrets(error, given.values) };
      const objects = this.objectsIn(output);
      return { state: 'rendered', release: given, request, keys: this.keysOf(chart), output, objects };
    } catch (error) {
      if (error instanceof Failure)
        return {
          state: 'skipped',
          release: given,
          reason: 'Its chart could not be rendered.',
          failure: error,
        };
      if (error instanceof InputError)
        return {
          state: 'failed',
          release: given,
          reason: `In its output, line ${error.line}: ${error.message}`,
        };
      throw error;
    }
  }
}

export function renderFailed({ release, reason }: Extract<ReleaseOutcome, { state: 'failed' }>): Finding {
  const message = `${release.chartName} ${release.revision} does not render: ${reason.slice(0, 2000)}`;
  return finding('render-failed', release, {
    at: ['values'],
    message,
    hint: 'Correct the values that Helm names.',
  });
}

/** Each cause once. */
export function failuresOf(outcomes: readonly ReleaseOutcome[]): Failure[] {
  return unique(
    outcomes.flatMap((one) => (one.state === 'skipped' && one.failure) || []),
    ({ message }) => message,
  );
}

/** Findings on it point at the release in the user's input. */
function resourceOf(release: Release, object: KubeObject): Resource {
  return {
    object,
    target: targetOf(object),
    cluster: release.cluster,
    locate: (at) => release.locate(at[0] === 'values' || at[0] === 'namespace' ? at : []),
    renderedBy: release,
  };
}

export function resourcesOf(outcome: ReleaseOutcome): Resource[] {
  return outcome.state === 'rendered'
    ? outcome.objects.map(({ object }) => resourceOf(outcome.release, object))
    : [];
}

function withCrdsOf(earlier: ReleaseOutcome | undefined, outcome: ReleaseOutcome): ReleaseOutcome {
  if (earlier?.state !== 'rendered' || outcome.state !== 'rendered') return outcome;
  const present = new Set(outcome.objects.map(({ target }) => target));
  const crds = earlier.objects.filter(
    ({ object, target }) => object.kind === KINDS.crd.kind && !present.has(target),
  );
  return { ...outcome, objects: [...crds, ...outcome.objects] };
}
