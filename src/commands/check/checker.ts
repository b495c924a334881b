import type { Path } from '../../../core/data';
import type { Failure } from '../../../core/errors';
import { once } from '../../load/helm/cache';
import { ChartStore } from '../../load/helm/chart-store';
import { ClusterRenderer, failuresOf, resourcesOf, renderFailed } from '../../load/helm/cluster-renderer';
import type { ReleaseOutcome } from '../../load/helm/cluster-renderer';
import { findDeadValues } from '../../load/helm/dead-values';
import type { ChartRef } from '../../load/helm/download';
import { Renderer, renderKey } from '../../load/helm/renderer';
import { Toolbox } from '../../load/helm/toolbox';
import type { HelmOptions } from '../../load/helm/toolbox';
import type { Cluster } from '../../../core/cluster';
import { count } from '../../report/style';
import { isFinding, isSkipped, skipped } from '../../../core/finding';
import type { Finding, Outcome, Skipped } from '../../../core/finding';
import { renderedFindings } from '../../rules/rendered';
import { deadValues, shadowedValues } from '../../rules/rendered/dead-values';
import { exponentNumbers } from '../../rules/rendered/exponents';
import { unstableNames } from '../../rules/rendered/unsyncable';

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

  public async check(models: readonly Cluster[]): Promise<Checked> {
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

  private async checkCluster(model: Cluster): Promise<{ releases: ReleaseOutcome[]; outcomes: Outcome[] }> {
    const releases = await this.clusters.renderAll(
      model.releases,
      model.facts,
      model.resources.map(({ object }) => object),
    );
    const whole = { ...model, resources: [...model.resources, ...releases.flatMap(resourcesOf)] };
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
      ...unstableNames(await this.clusters.steadyResources(outcome)),
      ...exponentNumbers(outcome),
      ...(dead ? deadValues(outcome, dead) : [skipped(release, unprobed)]),
    ];
  }
}
