import { openRepository, selectClusters } from '../../load/config/repository';
import type { Failure } from '../../../core/errors';
import { ChartStore } from '../../load/helm/chart-store';
import { ClusterRenderer, failuresOf, renderFailed } from '../../load/helm/cluster-renderer';
import { Renderer } from '../../load/helm/renderer';
import { Toolbox } from '../../load/helm/toolbox';
import type { HelmOptions } from '../../load/helm/toolbox';
import type { Cluster } from '../../../core/cluster';
import { compareWithDist, staleFindings } from '../../load/generated/staleness';
import { disruptiveFiles } from '../../load/generated/foreign';
import { judge, synthesize } from '../synth/synthesize';
import { changesText } from '../../report/changes';
import type { Report } from '../../report/report';
import { count } from '../../report/style';
import { hasErrors, isFinding, isSkipped, skipped } from '../../../core/finding';
import type { Outcome, Skipped } from '../../../core/finding';
import { applyWaivers } from '../../rules/waivers';
import type { Verdict } from '../../rules/waivers';
import { BaseDist } from './base';
import { changesOf, foldChanges } from './changes';
import type { Change } from './changes';
import { FieldComparer } from '../../../core/differences';
import { latest } from '../../../core/fate/transition';
import { pairCluster } from '../../../core/comparison';
import type { ClusterPairs } from '../../../core/comparison';
import { risksOf } from '../../rules/risks';
import { secretTexts } from '../../../core/secret-texts';
import { touchedClusters } from './touched';
import type { TouchedCluster } from './touched';

export interface DiffOptions extends HelmOptions {
  readonly base: string;
  readonly render: boolean;
  readonly cluster?: readonly string[];
}

export interface DiffReport extends Report {
  readonly changes: readonly Change[];
}

/** A release that the change breaks is an error. One that was broken before only leaves nothing to compare with. */
function renderOutcomes({ outcomes }: ClusterPairs): Outcome[] {
  return outcomes.flatMap(({ before, after }): Outcome[] => {
    if (after?.state === 'failed') return [renderFailed(after)];
    if (after?.state === 'skipped') return [skipped(after.release, after.reason)];
    if (before === undefined || before.state === 'rendered') return [];
    return [
      skipped(
        (after ?? before).release,
        `What it renders is not compared, as the base gives nothing: ${before.reason}`,
      ),
    ];
  });
}

const NOT_RENDERED: Skipped = {
  cluster: '',
  target: '',
  reason: 'Charts are not rendered (--no-render), so what changes inside them is not judged.',
};

interface Review {
  /** Of each cluster that changes. */
  readonly changes: readonly Change[][];
  readonly outcomes: readonly Outcome[];
  readonly failures: readonly Failure[];
  readonly renders: Renderer['counts'];
}

async function review(touched: readonly TouchedCluster[], options: DiffOptions): Promise<Review> {
  const tools = new Toolbox(options);
  const renderer = new Renderer(tools);
  const clusterRenderer = new ClusterRenderer(new ChartStore(tools), renderer);
  const clusters = await Promise.all(
    touched.map(({ facts, before, after, isRemoved }) =>
      // All of a removed cluster is orphaned as it is, so there is nothing to render.
      pairCluster(facts, before, after, options.render && !isRemoved ? clusterRenderer : undefined),
    ),
  ).finally(() => renderer.progress.clear());
  const results = clusters.map((pairs) => {
    const comparer = new FieldComparer(secretTexts(pairs));
    return {
      changes: changesOf(pairs, comparer),
      outcomes: [...risksOf(pairs, comparer), ...renderOutcomes(pairs)],
    };
  });
  const releases = clusters.flatMap(({ outcomes }) => outcomes);
  return {
    changes: results.map(({ changes }) => changes).filter((changes) => changes.length > 0),
    outcomes: [
      ...touched.flatMap(({ unread }) => unread),
      ...results.flatMap(({ outcomes }) => outcomes),
      ...(options.render ? [] : [NOT_RENDERED]),
    ],
    failures: failuresOf(releases.flatMap((pair) => [pair.before ?? latest(pair), latest(pair)])),
    renders: renderer.counts,
  };
}

/** Compares the `dist/` of a commit with the working tree's. */
export async function runDiff(root: string, options: DiffOptions): Promise<DiffReport> {
  const [base, repository] = await Promise.all([BaseDist.open(root, options.base), openRepository(root)]);
  const selected = selectClusters(repository, options.cluster, base.clusters);
  const models = new Map<string, Cluster>();
  const synthesis = synthesize(repository, {
    only: options.cluster && selected.map(({ name }) => name),
    onCluster: ({ model }) => models.set(model.facts.name, model),
  });
  const refuse = (verdict: Verdict, summary: string): DiffReport => ({
    ...verdict,
    summary,
    changes: [],
    data: { base: base.commit, changes: [] },
  });
  const input = judge(synthesis);
  if (hasErrors(input.findings)) return refuse(input, 'Nothing is compared until the input is valid.');
  const { files: generated, waivers, unjudged } = synthesis;
  const dist = compareWithDist(root, { files: generated, only: options.cluster });
  const stale = staleFindings(dist);
  if (stale.length > 0)
    return refuse({ findings: stale, waived: [] }, 'Nothing is compared while dist/ is out of date.');

  const head = { root, models, generated, foreign: dist.foreign };
  const reviewed = await review(await touchedClusters(base, head, options.cluster), options);
  const changes = foldChanges(reviewed.changes.flat());
  const outcomes = [...disruptiveFiles(root, dist, generated), ...reviewed.outcomes];
  return {
    ...applyWaivers(outcomes.filter(isFinding), waivers, { stages: ['diff'], unjudged }),
    skipped: outcomes.filter(isSkipped),
    failures: reviewed.failures,
    changes,
    foldsClusters: true,
    body: (colors) => changesText(changes, colors),
    summary:
      changes.length > 0
        ? `${count(reviewed.changes.length, 'cluster changes', 'clusters change')} against ${options.base}.`
        : `Nothing changes against ${options.base}.`,
    data: { base: base.commit, rendered: options.render, renders: reviewed.renders, changes },
  };
}
