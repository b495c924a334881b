import { posix } from 'node:path';
import { unique } from '../../../core/data';
import type { Failure } from '../../../core/errors';
import { latest } from '../../../core/fate/transition';
import { hasErrors, isFinding, isUnchecked } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import { DIST } from '../../generate/files';
import { repoPathFindings } from '../../generate/generation';
import { SETTINGS_FILE } from '../../load/config/settings';
import { isApplicationOrSet } from '../../load/sources/application-loader';
import { failuresOf } from '../../load/sources/rendering';
import { tryGit } from '../../load/tree/git';
import { changesOf, foldChanges, type Change } from '../../review/changes';
import { chartChangesOf, type ChartChange } from '../../review/chart-changes';
import { dataChangesOf, type DataChange } from '../../review/data-changes';
import { accountFor, generatorInputs, type FileAccount } from '../../review/file-statuses';
import { withKeptFacts } from '../../review/kept-facts';
import { withLiveVolumes } from '../../review/live-volumes';
import { objectDiffsOf, type ObjectDiff } from '../../review/object-diffs';
import { newOutsideLinks } from '../../review/outside-links';
import { openReview, type Review, type ReviewFlags } from '../../review/review';
import { reviewOwnManifests } from '../../review/review-own-manifests';
import { reviewRoots, type RootReview } from '../../review/review-roots';
import { describeRoots, nothingToFollow, type Scope } from '../../review/scope';
import { selectGenerated, selectHandWritten } from '../../review/select';
import { applyWaiversToChange } from '../../review/spent-waivers';
import type { Coverage } from '../../rules/waivers';
import type { Report } from '../report';
import { summaryOfApplications, summaryOfClusters } from './summary';

export interface DiffReport extends Report {
  readonly changes: readonly Change[];
  /** These two are absent if nothing was compared. */
  readonly dataChanges?: readonly DataChange[];
  readonly chartChanges?: readonly ChartChange[];
  /** These two are there if the run was `detailed`. */
  readonly objectDiffs?: readonly ObjectDiff[];
  readonly unloadedClusters?: readonly string[];
  readonly data?: Report['data'] & { readonly base: string; readonly files: readonly FileAccount[] };
}

const NOT_RENDERED = 'Charts are not rendered (--no-render), so what changes inside them is not judged.';

const changesIn = (reviews: readonly RootReview[]): Change[] =>
  foldChanges(reviews.flatMap(({ comparisons }) => comparisons).flatMap(changesOf));

/** The failures of this machine in what the change reaches. A source that it leaves alone is only listed. */
function failuresIn(comparisons: readonly Comparison[]): Failure[] {
  return failuresOf(
    comparisons.flatMap((comparison) => {
      const touched = comparison.uncheckedInputs.filter((pair) => comparison.touches(pair));
      const renders = comparison.renders
        .filter(({ before, after }) =>
          comparison.touchesRelease({ before: before?.release, after: after?.release }),
        )
        .flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
      return {
        renders,
        uncheckedInputs: touched.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
      };
    }),
  );
}

/** The steps are: select, render, compare, rules, waivers. */
async function reviewChange(review: Review): Promise<DiffReport> {
  const { scope, flags, commit, renderers } = review;
  const {
    base,
    generation,
    refusal,
    pairs = [],
    renames = [],
  } = scope.generated ? await selectGenerated(review) : {};
  if (refusal) {
    const isStale = refusal.findings.some(({ rule }) => rule === 'stale-dist' || rule === 'foreign-file');
    const summary = `Nothing is compared ${isStale ? 'while dist/ is out of date' : 'until the input is valid'}.`;
    const files = review.changedFiles.files.map(({ path }) => ({ path, status: 'unseen' as const }));
    return { ...refusal, summary, changes: [], data: { base: commit, files, changes: [] } };
  }

  const ofClusters = await Promise.all([...pairs, ...renames].map((pair) => reviewRoots(pair, review)));
  const ofRoots = scope.paths.length > 0 ? [await reviewRoots(await selectHandWritten(review), review)] : [];
  const reviews = [...ofClusters, ...ofRoots];
  const comparisons = reviews.flatMap((part) => part.comparisons);
  const clusterChanges = changesIn(ofClusters.slice(0, pairs.length));
  const shown = [...ofClusters.slice(0, pairs.length), ...ofRoots].flatMap((part) => part.comparisons);
  const listed = {
    changes: [...clusterChanges, ...changesIn(ofRoots)],
    dataChanges: foldChanges(shown.flatMap(dataChangesOf)),
    chartChanges: foldChanges(shown.flatMap(chartChangesOf)),
  };
  const own =
    base && generation && (await reviewOwnManifests({ base, generation, ofClusters, ofRoots }, review));
  const results = unique([
    ...(generation
      ? [...(await repoPathFindings(generation.repository)), ...generation.foreignFileFindings()]
      : []),
    ...(generation || ofRoots.some((part) => part.readsCheckout) ? await newOutsideLinks(review) : []),
    ...ofClusters.flatMap((part) => part.results),
    ...(own ? own.results : ofRoots.flatMap((part) => part.results)),
  ]);

  // A generated cluster syncs only dist/. Roots that are written by hand may lead to any file but the settings.
  const isChange = (files: readonly string[], cluster: string): boolean =>
    ofRoots.some((part) => part.comparisons.some(({ after }) => after.facts.name === cluster))
      ? files.some((file) => posix.basename(file) !== SETTINGS_FILE)
      : files.some((file) => `/${file}`.includes(`/${DIST}/`));
  const { waivers, unjudged = [] } = generation?.synthesis ?? { waivers: scope.waivers };
  const coverage: Coverage = { stages: generation && scope.hasAllRoots ? ['diff'] : [], unjudged };
  const verdict = await applyWaiversToChange(results.filter(isFinding), waivers, coverage, review, isChange);
  const live = await withLiveVolumes(unique([...scope.findings, ...verdict.findings]), comparisons, flags);

  const notes = [flags.render ? [] : NOT_RENDERED, live.reason ?? []].flat();
  const roots = ofRoots[0]?.roots;
  const summaries = [
    ...(generation ? [summaryOfClusters(clusterChanges, ofClusters, flags.base)] : []),
    ...describeRoots(scope, roots),
    ...ofRoots.map((part) => summaryOfApplications(part, flags.base)),
  ];
  const hasNoApplication =
    !generation &&
    ofRoots.every(({ counts }) => counts.all === 0) &&
    comparisons.every(({ objects }) => !objects.some((pair) => isApplicationOrSet(latest(pair))));
  const files = accountFor(review, [
    ...reviews.map((part) => part.files),
    ...(generation ? [generatorInputs(generation, review)] : []),
    ...(own ? [own.files] : []),
  ]);
  return {
    ...verdict,
    findings: live.findings,
    skipped: [
      ...results.filter(isUnchecked),
      ...renderers.helm.tools.notes,
      ...notes.map((reason) => ({ cluster: '', target: '', reason })),
    ],
    failures: [
      ...failuresIn(comparisons),
      ...(hasNoApplication && !hasErrors(live.findings) ? [nothingToFollow(scope, [])] : []),
    ],
    ...listed,
    ...(flags.detailed && {
      applications: [...ofClusters.slice(0, pairs.length), ...ofRoots].flatMap((part) => part.applications),
      objectDiffs: objectDiffsOf(shown),
      unloadedClusters: base?.clusters.filter(
        (name) => !pairs.some(({ after }) => after.facts.name === name),
      ),
    }),
    namePrefixes: generation?.synthesis.namePrefixes,
    summary: summaries.join(' '),
    data: { base: commit, rendered: flags.render, renders: renderers.helm.counts, roots, files, ...listed },
  };
}

export async function runDiff(scope: Scope, flags: ReviewFlags): Promise<DiffReport> {
  const review = await openReview(scope, flags);
  const report = await withKeptFacts(review, () => reviewChange(review));
  if (!hasErrors(report.findings)) return report;
  const { code } = await tryGit(scope.cwd, ['merge-base', '--is-ancestor', '--', flags.base, 'HEAD']);
  const note = `This branch is behind ${flags.base}, so what that has gained looks removed here: merge it, or compare with the merge base.`;
  return code === 1 ? { ...report, summary: `${report.summary} ${note}` } : report;
}
