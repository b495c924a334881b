import type { Pair } from '../../../core/fate/transition';
import { hasErrors, isFinding, isSkipped, type Skipped } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { affectedReleases, Comparison } from '../../../core/model/comparison';
import { count } from '../../../core/text';
import { load, selectClusters } from '../../load/config/repository';
import { Base } from '../../load/dist/base';
import { disruptiveFiles } from '../../load/dist/foreign';
import type { GeneratedCluster } from '../../load/dist/generate';
import { compareWithDist, staleFindings } from '../../load/dist/staleness';
import { ClusterRenderer, failuresOf } from '../../load/helm/cluster-renderer';
import type { HelmOptions } from '../../load/helm/toolbox';
import { CommitTree } from '../../load/tree/commit-tree';
import { WorkingTree } from '../../load/tree/working-tree';
import { judgeChange } from '../../rules/judge';
import { applyWaivers, type Verdict } from '../../rules/waivers';
import type { Report } from '../report';
import { judge, synthesize } from '../synth/synthesize';
import { changesOf, foldChanges, type Change } from './changes';
import { missingContext, withContext } from './context';
import { touchedClusters } from './touched';

export interface DiffOptions extends HelmOptions {
  readonly base: string;
  readonly render: boolean;
  readonly cluster?: readonly string[];
}

export interface DiffReport extends Report {
  readonly changes: readonly Change[];
}

const NOT_RENDERED: Skipped = {
  cluster: '',
  target: '',
  reason: 'Charts are not rendered (--no-render), so what changes inside them is not judged.',
};

/** Renders only the releases that the change can reach. All of a removed cluster stays as it is, so there it is none. */
async function compare(
  { before, after }: Required<Pair<Cluster>>,
  renderer?: ClusterRenderer,
): Promise<Comparison> {
  if (!renderer || !after.written.some(({ folder }) => folder === 'root'))
    return new Comparison(before, after);
  const affected = affectedReleases(before, after);
  const rendered = await Promise.all([
    renderer.render(
      before,
      affected.flatMap((pair) => pair.before ?? []),
    ),
    renderer.render(
      after,
      affected.flatMap((pair) => pair.after ?? []),
    ),
  ]);
  return withContext(new Comparison(...rendered), renderer);
}

/** Compares the `dist/` of a commit with the working tree's. */
export async function runDiff(root: string, options: DiffOptions): Promise<DiffReport> {
  const [commit, repository] = await Promise.all([
    CommitTree.open(root, options.base),
    load(new WorkingTree(root)),
  ]);
  const base = new Base(commit);
  const selected = selectClusters(repository, options.cluster, base.clusters);
  const generated = new Map<string, GeneratedCluster>();
  const synthesis = synthesize(repository, {
    only: options.cluster && selected.map(({ name }) => name),
    onCluster: (one) => generated.set(one.plan.facts.name, one),
  });
  const refuse = (verdict: Verdict, summary: string): DiffReport => ({
    ...verdict,
    summary,
    changes: [],
    data: { base: commit.commit, changes: [] },
  });
  const input = judge(synthesis);
  if (hasErrors(input.findings)) return refuse(input, 'Nothing is compared until the input is valid.');
  const { files, waivers, unjudged } = synthesis;
  const dist = compareWithDist(root, { files, only: options.cluster });
  const stale = staleFindings(dist);
  if (stale.length > 0)
    return refuse({ findings: stale, waived: [] }, 'Nothing is compared while dist/ is out of date.');

  const renderer = new ClusterRenderer(options);
  const touched = await touchedClusters(
    base,
    { repository, generated, foreign: dist.foreign },
    options.cluster,
  );
  const comparisons = await Promise.all(
    touched.map((pair) => compare(pair, options.render ? renderer : undefined)),
  );
  const byCluster = comparisons.map(changesOf).filter((own) => own.length > 0);
  const changes = foldChanges(byCluster.flat());
  const results = [...disruptiveFiles(root, dist, files), ...comparisons.flatMap(judgeChange)];
  return {
    ...applyWaivers(results.filter(isFinding), waivers, { stages: ['diff'], unjudged }),
    skipped: [
      ...results.filter(isSkipped),
      ...comparisons.flatMap(missingContext),
      ...(options.render ? [] : [NOT_RENDERED]),
    ],
    failures: failuresOf(comparisons.flatMap(({ before, after }) => [before, after])),
    changes,
    summary: `${byCluster.length > 0 ? count(byCluster.length, 'cluster changes', 'clusters change') : 'Nothing changes'} against ${options.base}.`,
    data: { base: commit.commit, rendered: options.render, renders: renderer.counts, changes },
  };
}
