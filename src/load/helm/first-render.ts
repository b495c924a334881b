import { canonical } from '../../../core/data';
import type { ClusterFacts } from '../../../core/model/facts';
import type { HelmInput, Release } from '../../../core/model/release';
import { atLeast } from '../../../core/versions';
import { hasHelm4 } from '../yaml/values-file';
import { assertChartWithinLimits, toChart, type LoadedChart } from './chart-files';
import { keysOf } from './chart-keys';
import type { ChartStore } from './chart-store';
import { Dependencies } from './dependencies';
import { chartForOtherHelm, inputForOtherHelm, pathsInChart } from './helm-input';
import { chartInVariant, mayRenderRandomly, valuesInVariant, type Variant } from './random-output';
import { capabilitiesFor, renderChart, type Rendered, type RenderRequest } from './renderer';
import type { Toolbox } from './toolbox';

interface Job {
  readonly release: Release;
  readonly input: HelmInput;
  readonly facts: ClusterFacts;
  readonly crds: readonly string[];
}

/** Helm gets only the APIs of CRDs that the chart can see. Otherwise each new CRD in the cluster would be another render. */
function crdsSeenBy(chart: LoadedChart, { release, crds }: Job): readonly string[] {
  const tested = keysOf(chart).apisTested;
  const isTestedElsewhere = (): boolean =>
    canonical(release.values).includes('APIVersions') ||
    [...chart.files].some(
      ([path, content]) => !/(^|\/)templates\/|\.md$/.test(path) && content.includes('APIVersions'),
    );
  return tested === 'any' || isTestedElsewhere() ? crds : crds.filter((api) => tested.includes(api));
}

async function requestFor(tools: Toolbox, chart: LoadedChart, job: Job): Promise<RenderRequest> {
  const { release, input, facts } = job;
  const crds = job.crds.length === 0 ? [] : crdsSeenBy(chart, job);
  assertChartWithinLimits(chart);
  const request = { chart, release, input, ...capabilitiesFor(chart, release.source.helm, facts, crds) };
  const isHelm4 = hasHelm4(facts.argocd.version);
  if (isHelm4 === atLeast(await tools.helmVersion(), '4')) return request;
  const valueFiles = pathsInChart(input);
  const key = `other-helm ${isHelm4} ${chart.key} ${valueFiles.join()}`;
  return {
    ...request,
    chart: tools.once(key, () => chartForOtherHelm(chart, valueFiles, isHelm4)),
    input: inputForOtherHelm(input, isHelm4),
  };
}

/** Renders with constants in place of all that is random. */
export async function renderInVariant(
  tools: Toolbox,
  request: RenderRequest,
  variant: Variant,
): Promise<Rendered> {
  const { chart, input } = request;
  const asGiven = { ...request, again: variant === 1 };
  const fixed = await renderChart(tools, {
    ...asGiven,
    chart: tools.once(`variant ${variant} ${chart.key}`, () => chartInVariant(chart, variant)),
    input: valuesInVariant(input, variant),
  });
  // A chart may refuse a constant, for example as a weak password. It is then rendered with real random values.
  return fixed.output === undefined ? renderChart(tools, asGiven) : fixed;
}

export const missesDependency = (error = ''): boolean => error.includes('but missing in charts/ directory');

/**
 * Runs Helm as the repo-server does: if it misses a dependency, they are built and it runs again. The store has done that
 * for a folder that plainly lacks one. This is for a published chart, and for a subchart that `.helmignore` hides.
 * The output of a chart that may be random is that of its first variant.
 */
export async function renderAsArgocd(
  tools: Toolbox,
  store: ChartStore,
  chart: LoadedChart,
  job: Job,
): Promise<Rendered & { readonly request: RenderRequest }> {
  const attempt = async (content: LoadedChart): Promise<Rendered & { request: RenderRequest }> => {
    const request = await requestFor(tools, content, job);
    const isRandom = mayRenderRandomly(request.chart, job.release.values);
    return {
      ...(await (isRandom ? renderInVariant(tools, request, 0) : renderChart(tools, request))),
      request,
    };
  };
  const first = await attempt(chart);
  const { localChart: folder, localTop: top, chartName, isInflated, address } = job.release;
  // The folder of a chart from another Git repository is gone by now, so its `file://` dependencies cannot be read again.
  const canBuild = !isInflated && (folder !== undefined || address.path === undefined);
  if (!canBuild || !missesDependency(first.error)) return first;
  const place = folder === undefined ? undefined : { folder, top: top ?? folder };
  const build = async (): Promise<LoadedChart> =>
    toChart(await new Dependencies(store, tools).build(chart.files, chartName, place), chart.origin);
  return attempt(await tools.once(`built ${chart.key} ${folder}`, build));
}
