import type { Path } from '../../charts/data';
import type { Failure } from '../errors';
import { once } from '../helm/cache';
import { ChartStore } from '../helm/chart-store';
import { ClusterRenderer, failuresOf, manifestsOf, renderFailed } from '../helm/cluster-renderer';
import type { ReleaseOutcome } from '../helm/cluster-renderer';
import { findDeadValues } from '../helm/dead-values';
import type { ChartRef } from '../helm/download';
import { Renderer, renderKey } from '../helm/renderer';
import { Toolbox } from '../helm/toolbox';
import type { HelmOptions } from '../helm/toolbox';
import type { ClusterModel } from '../model/cluster';
import { count } from '../report/style';
import { isFinding, isSkipped, skipped } from '../rules/finding';
import type { Finding, Outcome, Skipped } from '../rules/finding';
import { renderedFindings } from '../rules/rendered';
import { deadValues, shadowedValues } from '../rules/rendered/dead-values';
import { exponentNumbers } from '../rules/rendered/exponents';
import { unstableNames } from '../rules/rendered/unsyncable';

export interface Checked {
  readonly releases: readonly ReleaseOutcome[];
  readonly findings: readonly Finding[];
  readonly skipped: readonly Skipped[];
  readonly failures: readonly Failure[];
  readonly summary: string;
  readonly data: { readonly helm?: string; readonly renders: Renderer['counts'] };
}

/** Renders clusters and runs the rules that need their charts. */
export class Checker {
  private readonly tools: Toolbox;
  private readonly renderer: Renderer;
  private readonly clusters: ClusterRenderer;
  private readonly probes = new Map<string, Promise<Path[] | undefined>>();

  public constructor(options: HelmOptions, mustRefetch?: (ref: ChartRef) => boolean) {
    this.tools = new Toolbox(options);
    this.renderer = new Renderer(this.tools);
    this.clusters = new ClusterRenderer(new ChartStore(this.tools, mustRefetch), this.renderer);
  }

  public async check(models: readonly ClusterModel[]): Promise<Checked> {
    const needsHelm = models.some(({ releases }) => releases.some(({ obstacle }) => obstacle === undefined));
    const helm = needsHelm ? await this.tools.helmVersion() : undefined;
    if (needsHelm) this.renderer.progress.show('Fetching charts');
    const results = await Promise.all(models.map((model) => this.checkCluster(model))).finally(() =>
      this.renderer.progress.clear(),
    );
    const [releases, outcomes] = [
      results.flatMap((one) => one.releases),
      results.flatMap((one) => one.outcomes),
    ];
    const rendered = releases.filter(({ state }) => state === 'rendered').length;
    return {
      releases,
      findings: outcomes.filter(isFinding),
      skipped: outcomes.filter(isSkipped),
      failures: failuresOf(releases),
      summary: `${rendered} of ${count(releases.length, 'release')} rendered${helm ? ` with Helm ${helm.replace(/\+.*/, '')}` : ''}.`,
      data: { helm, renders: this.renderer.counts },
    };
  }

  private async checkCluster(
    model: ClusterModel,
  ): Promise<{ releases: ReleaseOutcome[]; outcomes: Outcome[] }> {
    const releases = await this.clusters.renderAll(
      model.releases,
      model.facts,
      model.manifests.map(({ object }) => object),
    );
    const whole = { ...model, manifests: [...model.manifests, ...releases.flatMap(manifestsOf)] };
    const unrendered = releases.filter(({ state }) => state !== 'rendered').map(({ release }) => release);
    const ofReleases = await Promise.all(releases.map((outcome) => this.checkRelease(outcome)));
    return {
      releases,
      outcomes: [
        ...ofReleases.flat(),
        ...model.releases.flatMap(shadowedValues),
        ...renderedFindings(whole, unrendered),
      ],
    };
  }

  private async checkRelease(outcome: ReleaseOutcome): Promise<Outcome[]> {
    const { release } = outcome;
    if (outcome.state === 'skipped') return [skipped(release, outcome.reason)];
    if (outcome.state === 'failed') return [renderFailed(outcome)];
    const { request, keys, output } = outcome;
    const dead = await once(this.probes, renderKey(request), () =>
      findDeadValues(this.renderer, request, keys, output),
    );
    const unprobed = 'Two renders of the same values differ in length, so dead values cannot be found.';
    return [
      ...unstableNames(await this.clusters.steadyManifests(outcome)),
      ...exponentNumbers(outcome),
      ...(dead ? deadValues(outcome, dead) : [skipped(release, unprobed)]),
    ];
  }
}
