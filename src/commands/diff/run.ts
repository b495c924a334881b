import { posix } from 'node:path';
import { unique } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { hasErrors, isFinding, isUnchecked, type Unchecked } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { affectedReleases, Comparison } from '../../../core/model/comparison';
import type { ChangedFile } from '../../../core/model/unchecked-input';
import { count } from '../../../core/text';
import { load, selectClusters } from '../../load/config/repository';
import { Base } from '../../generate/base';
import { disruptiveFiles } from '../../generate/foreign';
import type { GeneratedCluster } from '../../generate/generate';
import { compareWithDist, staleFindings } from '../../generate/staleness';
import { ClusterRenderer, failuresOf } from '../../load/helm/cluster-renderer';
import type { HelmOptions } from '../../load/helm/toolbox';
import { changedFilesSince } from '../../load/tree/git';
import { WorkingTree } from '../../load/tree/working-tree';
import { notJudged } from '../../rules/input/not-judged';
import { judgeChange } from '../../rules/judge';
import type { Verdict } from '../../rules/waivers';
import { repoPathFindings } from '../repo-path';
import type { Report } from '../report';
import { judge, synthesize } from '../../generate/synthesize';
import { changesOf, foldChanges, type Change } from './changes';
import { missingContext, withContext } from './context';
import { EditedCharts } from './edited-charts';
import { editedClusters } from './edited-clusters';
import { withOutwardSources } from './outward';
import { hasRoot, renamedClusters } from './renamed-clusters';
import { touchedClusters } from './touched';
import { withLiveVolumes, type ContextOptions } from './volumes';
import { applyWaiversToChange } from '../../review/spent-waivers';
import { DIST } from '../../generate/files';
import { withOldPolicies } from './old-policies';

export interface DiffOptions extends HelmOptions, ContextOptions {
  readonly base: string;
  readonly render: boolean;
  readonly cluster?: readonly string[];
}

export interface DiffReport extends Report {
  readonly changes: readonly Change[];
}

export const NOT_RENDERED: Unchecked = {
  cluster: '',
  target: '',
  reason: 'Charts are not rendered (--no-render), so what changes inside them is not judged.',
};

/** Renders only the releases that the change can reach. All of a removed cluster stays as it is, so there it is none. */
async function compare(
  { before, after }: Required<Pair<Cluster>>,
  edits: readonly ChangedFile[],
  renderer?: ClusterRenderer,
): Promise<Comparison> {
  if (!renderer || !hasRoot(after)) return withOldPolicies(new Comparison(before, after, edits));
  const affected = affectedReleases(before, after, edits);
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
  return withOldPolicies(await withContext(new Comparison(...rendered, edits), renderer));
}

/** Compares the `dist/` of a commit with the working tree's. */
export async function runDiff(root: string, options: DiffOptions): Promise<DiffReport> {
  const [base, repository] = await Promise.all([Base.open(root, options.base), load(new WorkingTree(root))]);
  const { commit, top } = base.tree;
  const edits = await changedFilesSince(top, commit);
  const only = options.cluster ?? (await editedClusters(repository, base, edits));
  const selected = selectClusters(repository, only, base.clusters);
  const generated = new Map<string, GeneratedCluster>();
  const synthesis = synthesize(repository, {
    only: only && selected.map(({ name }) => name),
    onCluster: (one) => generated.set(one.plan.facts.name, one),
  });
  const refuse = (verdict: Verdict, summary: string): DiffReport => ({
    ...verdict,
    summary,
    changes: [],
    data: { base: commit, changes: [] },
  });
  const input = judge(synthesis);
  if (hasErrors(input.findings)) return refuse(input, 'Nothing is compared until the input is valid.');
  const { files, waivers, unjudged } = synthesis;
  const dist = compareWithDist(root, { files, only });
  const stale = staleFindings(dist);
  if (stale.length > 0)
    return refuse({ findings: stale, waived: [] }, 'Nothing is compared while dist/ is out of date.');

  const renderer = new ClusterRenderer(options);
  const charts = new EditedCharts(
    base.tree,
    repository.tree,
    edits,
    options.charts,
    repository.settings.repo.url,
  );
  const head = { repository, generated, foreign: dist.foreign, charts };
  const touched = (await touchedClusters(base, head, only)).map(({ before, after }) => ({
    before: withOutwardSources(before, repository.settings),
    after: withOutwardSources(after, repository.settings),
  }));
  const compareAll = (pairs: typeof touched): Promise<Comparison[]> =>
    Promise.all(pairs.map((pair) => compare(pair, edits, options.render ? renderer : undefined)));
  const [comparisons, renames] = await Promise.all([
    compareAll(touched),
    compareAll(renamedClusters(touched)),
  ]);
  const changes = foldChanges(comparisons.flatMap(changesOf));
  const results = unique([
    ...(await repoPathFindings(repository)),
    ...disruptiveFiles(root, dist, files),
    ...[...comparisons, ...renames].flatMap((comparison) => judgeChange(comparison)),
  ]);
  const isChange = (paths: readonly string[]): boolean =>
    paths.some((path) => path.startsWith(posix.join(base.tree.folder, DIST, '/')));
  const findings = results.filter(isFinding);
  const changed = new Set([
    ...changes.flatMap(({ clusters }) => clusters),
    ...findings.filter(({ rule }) => rule === notJudged.id).map(({ cluster }) => cluster),
  ]);
  const report = {
    ...(await applyWaiversToChange(
      findings,
      waivers,
      { stages: ['diff'], unjudged },
      { top, commit, isChange },
    )),
    skipped: [
      ...results.filter(isUnchecked),
      ...comparisons.flatMap(missingContext),
      ...(options.render ? [] : [NOT_RENDERED]),
    ],
    failures: failuresOf([...comparisons, ...renames].flatMap(({ before, after }) => [before, after])),
    changes,
    summary: `${changed.size > 0 ? count(changed.size, 'cluster changes', 'clusters change') : 'Nothing changes'} against ${options.base}.`,
    data: { base: commit, rendered: options.render, renders: renderer.counts, changes },
  };
  return withLiveVolumes(report, comparisons, options);
}
