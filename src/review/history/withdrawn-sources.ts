import type { Pair } from '../../../core/fate/transition';
import type { Release } from '../../../core/model/release';
import type { ChartFiles } from '../../load/helm/chart-files';
import type { ChartStore } from '../../load/helm/chart-store';
import { ClusterRenderer } from '../../load/helm/cluster-renderer';
import { isArtifact } from '../../load/helm/download';
import { fetchedParts, SubstitutingStore } from '../../load/helm/substitutes';
import { Kustomizer } from '../../load/kustomize/kustomizer';
import { ApplicationLoader } from '../../load/sources/application-loader';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { ArgocdInstance } from '../../load/sources/argocd-instance';
import { Repositories } from '../../load/sources/repositories';
import { replaceContent } from './last-rendered';

/* A tag, a version or a whole repository may be gone, while the cluster still runs what the base had from it. */

/** An artifact that could not be fetched counts as a chart, which fails only when it is rendered. */
async function lacksSource(node: ApplicationNode, store: ChartStore): Promise<boolean> {
  if (node.uncheckedSources.length > 0) return true;
  const artifacts = node.releases.filter(({ address }) => isArtifact(address));
  const outcomes = await Promise.allSettled(artifacts.map((release) => store.chartOf(release)));
  return outcomes.some(({ status }) => status === 'rejected');
}

/** Only a chart that is a release at the base is replaced, because `not-judged` then reports that for the release. */
async function successorsIn(
  { before, after }: Pair<ApplicationNode>,
  store: ChartStore,
): Promise<Map<string, ChartFiles>> {
  const names = before?.sources.flatMap(({ releases = [] }) => releases).map(({ chartName }) => chartName);
  const partsOf = (release: Release): Promise<[string, ChartFiles][]> =>
    store.chartOf(release).then(
      (chart) => fetchedParts(release, chart),
      () => [],
    );
  const successors = after?.releases.filter(({ chartName }) => names?.includes(chartName)) ?? [];
  return new Map((await Promise.all(successors.map(partsOf))).flat());
}

/**
 * Reloads each Application whose source is missing only at the base. It uses the cache, or else the working tree's
 * version of the chart. Returns whether any Application could be reloaded.
 */
export async function reloadWithdrawn(
  pairs: readonly Pair<ApplicationNode>[],
  base: ArgocdInstance,
): Promise<boolean> {
  const { rootSet, renderers } = base.loader;
  const { tools, store } = renderers.helm;
  let hasReloaded = false;
  for (const { before, after } of pairs) {
    if (!before || before.isSet || before.uncheckedSources.some(({ isBroken }) => isBroken)) continue;
    if (!(await lacksSource(before, store)) || (after && (await lacksSource(after, store)))) continue;
    const successors = await successorsIn({ before, after }, store);
    const helm = new ClusterRenderer(
      { ...tools.options, offline: true },
      (offline) => new SubstitutingStore(offline, successors),
    );
    const repositories = new Repositories(rootSet.repositories.checkout, helm.tools);
    const kustomize = new Kustomizer(helm.tools, helm.store);
    const loader = new ApplicationLoader({ ...rootSet, repositories }, { helm, kustomize }, base.loader.base);
    const copy = await loader.add(before.resource);
    await loader.load([copy], (node) => node === copy);
    if (await lacksSource(copy, helm.store)) continue;
    await replaceContent(before, copy, base);
    for (const note of helm.tools.notes) tools.once(`note ${note.reason}`, () => tools.notes.push(note));
    hasReloaded = true;
  }
  return hasReloaded;
}
