import { posix } from 'node:path';
import { isArgocdObject } from '../../../core/argocd/application';
import { isSynced } from '../../../core/argocd/hooks';
import { commitParameters } from '../../../core/argocd/variables';
import { cached, canonical, forEachScalar, type Path } from '../../../core/data';
import { Failure, InputError, LimitError, PastLimitError } from '../../../core/errors';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import { targetOf, type KubeObject } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release, Render, RenderedRelease } from '../../../core/model/release';
import { toResource, type Resource } from '../../../core/model/resource';
import { asTyped, type WrittenResource } from '../manifests/documents';
import { syncedOutput, templateAt } from '../manifests/synced-documents';
import { withOtherCommit } from '../manifests/parameters';
import type { LoadedChart } from './chart-files';
import { keysOf } from './chart-keys';
import type { ChartStore } from './chart-store';
import { DeadValueFinder, type Probed } from './dead-values';
import { missesDependency, renderAsArgocd, renderInVariant } from './first-render';
import { inputOf, pathsInChart, withExpandedGlobs, withoutHandedValues } from './helm-input';
import { mayRenderRandomly, stableObjects, withCommitNames, type StableObject } from './random-output';
import { renderChart, renderKey, safeError, type RenderRequest } from './renderer';
import type { Toolbox } from './toolbox';

/** A render, with the inputs that are needed to render the release again with other values. */
export type HelmRender =
  Exclude<Render, RenderedRelease> | (RenderedRelease & { readonly request: RenderRequest });

const BROKEN_SOURCE =
  'Correct the helm settings of the source. Argo CD lacks any file that is not committed, or that Git ignores.';
const HIDDEN_DEPENDENCY = 'Take out of .helmignore what hides the archives in charts/, such as *.tgz.';

function notRendered(
  state: 'failed' | 'skipped',
  release: Release,
  reason: string,
  hint?: string,
): HelmRender {
  const { guessNote, isPastLimit } = release;
  if (guessNote === undefined) return { state, release, reason, hint, isPastLimit };
  return { state: 'skipped', release, reason: `${guessNote} ${reason}`, isPastLimit };
}

function parseOutput(output: string): WrittenResource[] {
  try {
    return syncedOutput(output);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    throw new PastLimitError(
      `The output of ${templateAt(output, error.line) ?? 'the chart'}: ${error.message}`,
    );
  }
}

/** Whether a template of the chart itself printed the object, and not one of a dependency. */
function isFromTopChart({ text, node }: WrittenResource): boolean {
  const start = text.lastIndexOf('# Source: ', node.offset);
  return !text.slice(start, text.indexOf('\n', start)).includes('/charts/');
}

/** These fields must be strings, so even an unquoted exponent is wrong. In other fields it is read as a number. */
const TEXT_FIELDS = /(^|\.)(data|stringData|env|args|command|labels|annotations|parameters|mountOptions)\./;
/** A quantity may have an exponent. */
const QUANTITIES = /\.(requests|limits|capacity|hard)\.[^.]+$|\.sizeLimit$/;

function exponentsIn(resources: readonly WrittenResource[]): { text: string; target: string }[] {
  const exponents: { text: string; target: string }[] = [];
  for (const resource of resources) {
    forEachScalar(resource.object, (scalar, path) => {
      let text = typeof scalar === 'string' ? scalar : '';
      if (resource.kind === 'Secret' && path[0] === 'data') text = Buffer.from(text, 'base64').toString();
      if (typeof scalar === 'number' && TEXT_FIELDS.test(path.join('.'))) text = asTyped(resource.node, path);
      if (!text.includes('e+') || QUANTITIES.test(path.join('.'))) return;
      for (const number of text.match(/(?<![\d.])\d(\.\d+)?e\+\d\d+/g) ?? [])
        exponents.push({ text: number, target: resource.target });
    });
  }
  return exponents;
}

/** Renders one release as Argo CD would. What several clusters share is rendered and parsed once. */
export class ReleaseRenderer {
  private readonly parsed = new Map<string, WrittenResource[]>();

  public constructor(
    private readonly store: ChartStore,
    private readonly tools: Toolbox,
  ) {}

  /** `crds` are the APIs that the cluster's CRDs serve. */
  public async render(release: Release, facts: ClusterFacts, crds: readonly string[]): Promise<HelmRender> {
    const { uncheckedReason, isBroken } = release;
    if (uncheckedReason !== undefined)
      return notRendered(isBroken ? 'failed' : 'skipped', release, uncheckedReason, BROKEN_SOURCE);
    // Helm would run such a template with access to this machine's environment.
    if (release.releaseName.includes('{{'))
      return notRendered('skipped', release, 'The release name is a template, which Stowage does not run.');
    try {
      return await this.template(release, await this.store.chartOf(release), facts, crds);
    } catch (error) {
      if (error instanceof Failure)
        return { state: 'skipped', release, reason: 'The chart could not be rendered.', failure: error };
      if (error instanceof PastLimitError)
        return { state: 'skipped', release, reason: error.message, isPastLimit: true };
      if (!(error instanceof InputError)) throw error;
      const reason = hideSecrets(error.message, release.values, possibleSecrets(release.values));
      const place = error.line === undefined ? '' : `In its output, line ${error.line}: `;
      return notRendered('failed', release, place + reason, error.hint);
    }
  }

  /** Whether the chart tests for the API of a CRD. False if the chart cannot be fetched, which rendering reports. */
  public async asksForCrds(release: Release): Promise<boolean> {
    const chart = await this.store.chartOf(release).catch(() => undefined);
    return chart !== undefined && keysOf(chart).asksForCrds;
  }

  /** The APIs of CRDs that the chart tests for by name. OpenShift's are omitted: they imply another kind of cluster. */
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

  /** Tries the values at these paths, or all of them. */
  public async withDeadValues(render: HelmRender, paths?: readonly Path[]): Promise<Render> {
    if (render.state !== 'rendered') return render;
    const { request } = render;
    const chart = this.chartForValues(request);
    const probe = (): Promise<Probed> => new DeadValueFinder(this.tools, request, chart).run(paths);
    const key = `probe ${chart.key} ${renderKey(request)} ${canonical(paths)}`;
    return { ...render, ...(await this.tools.once(key, probe)) };
  }

  private chartForValues({ chart, release }: RenderRequest): LoadedChart {
    const key = `for-values ${release.chartDefaults !== undefined} ${chart.key}`;
    return this.tools.once(key, () => withoutHandedValues(chart, release));
  }

  private async template(
    release: Release,
    chart: LoadedChart,
    facts: ClusterFacts,
    crds: readonly string[],
  ): Promise<HelmRender> {
    const { values, application, cluster } = release;
    const { helm } = release.source;
    const has = (file: string): boolean => chart.files.has(posix.normalize(file));
    const isOutside = (file: string): boolean => /^\/|\.\./.test(file);
    const named = withExpandedGlobs(release.input ?? inputOf(values, release), chart);
    const missing = pathsInChart(named).find(
      (file) => !has(file) && (isOutside(file) || !helm.ignoreMissingValueFiles),
    );
    if (missing !== undefined) {
      const reason = `The values file ${missing} is not in the chart.`;
      return notRendered(isOutside(missing) ? 'skipped' : 'failed', release, reason);
    }
    const input = {
      ...named,
      files: named.files.filter((file) => !('inChart' in file) || has(file.inChart)),
    };
    const job = { release, input, facts, crds };
    const { request, output, error } = await renderAsArgocd(this.tools, this.store, chart, job);
    const failedState = release.isInflated ? 'skipped' : 'failed';
    if (output === undefined) {
      const isHidden = missesDependency(error) && chart.files.has('.helmignore');
      return notRendered(
        failedState,
        release,
        safeError(error, request),
        isHidden ? HIDDEN_DEPENDENCY : undefined,
      );
    }
    const printed = this.parse(output);
    let objects: readonly StableObject[] = mayRenderRandomly(request.chart, values)
      ? stableObjects(
          printed.map(({ object }) => object),
          await this.secondVariant(request),
        )
      : printed;
    const parameters = commitParameters(release.source);
    if (parameters.length > 0) {
      const other = await renderChart(this.tools, {
        ...request,
        input: withOtherCommit(request.input, parameters),
      });
      if (other.output === undefined) {
        const reason = `It fails with another commit in $ARGOCD_APP_REVISION: ${safeError(other.error, request)}`;
        return notRendered('skipped', release, reason);
      }
      objects = withCommitNames(objects, this.parse(other.output));
    }
    // Findings on a rendered object point at the release in the user's input.
    const locate: Resource['locate'] = (at) =>
      release.locate(at[0] === 'values' || at[0] === 'namespace' ? at : []);
    const isFromHelm = ({ object }: StableObject): boolean =>
      !release.isInflated && !(release.isFollowed && isArgocdObject(object));
    const own = new Set(release.localChart ? printed.filter(isFromTopChart).map(({ target }) => target) : []);
    const resources = objects.filter(isFromHelm).map(({ object, hasUnstableIdentity }) =>
      toResource(object, {
        cluster,
        locate,
        owner: application,
        renderedBy: release,
        hasUnstableIdentity,
        isFromOwnTemplate: own.has(targetOf(object)),
      }),
    );
    const exponents: RenderedRelease['exponents'] = () => exponentsIn(printed);
    const keys = keysOf(this.chartForValues(request));
    return { state: 'rendered', release, resources, chart, keys, exponents, request };
  }

  private async secondVariant(request: RenderRequest): Promise<KubeObject[]> {
    const { release } = request;
    const { output } = await renderInVariant(this.tools, request, 1);
    if (output !== undefined) return this.parse(output).map(({ object }) => object);
    throw new Failure(
      `${release.chartName} ${release.revision} renders on one try and fails on the next.`,
      'Set the values for which it generates random strings, or pass --no-render.',
    );
  }

  private parse(output: string): WrittenResource[] {
    return cached(this.parsed, output, () => parseOutput(output).filter(isSynced));
  }
}
