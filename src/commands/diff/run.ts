import { posix } from 'node:path';
import { unique } from '../../../core/data';
import { isFinding, isUnchecked, type Finding, type Unchecked } from '../../../core/finding';
import { count } from '../../../core/text';
import { DIST } from '../../generate/files';
import { distFindings } from '../../generate/generation';
import { SETTINGS_FILE } from '../../load/config/settings';
import { createRenderers, failuresOf } from '../../load/sources/rendering';
import { ChangedFileIndex } from '../../review/changed-file-index';
import { changesOf, foldChanges, type Change } from '../../review/changes';
import { withLiveVolumes, type ContextOptions } from '../../review/live-volumes';
import { reviewRoots, type RootReview } from '../../review/review-roots';
import type { LoadFlags, Scope } from '../../review/scope';
import { openBase, selectGenerated, selectHandWritten } from '../../review/select';
import { applyWaiversToChange } from '../../review/spent-waivers';
import { notJudged } from '../../rules/input/not-judged';
import type { Report } from '../report';

export interface DiffOptions extends LoadFlags, ContextOptions {
  readonly base: string;
  readonly render: boolean;
}

export interface DiffReport extends Report {
  readonly changes: readonly Change[];
}

const NOT_RENDERED: Unchecked = {
  cluster: '',
  target: '',
  reason: 'Charts are not rendered (--no-render), so what changes inside them is not judged.',
};

const REFUSALS = {
  invalid: 'Nothing is compared until the input is valid.',
  stale: 'Nothing is compared while dist/ is out of date.',
};

function summaryOfClusters(changes: readonly Change[], findings: readonly Finding[], base: string): string {
  const { size } = new Set([
    ...changes.flatMap(({ clusters }) => clusters),
    ...findings.filter(({ rule }) => rule === notJudged.id).map(({ cluster }) => cluster),
  ]);
  return `${size > 0 ? count(size, 'cluster changes', 'clusters change') : 'Nothing changes'} against ${base}.`;
}

function summaryOfApplications({ counts: { all, affected, judged } }: RootReview, base: string): string {
  const others = affected > judged ? `${affected - judged} more` : judged === 0 ? 'none' : 'no other';
  return `${judged} of ${count(all, 'Application')} judged against ${base}; the change reaches ${others}.`;
}

/** Reviews the change from a commit to the working tree: select, render, compare, rules, waivers. */
export async function runDiff(scope: Scope, flags: DiffOptions): Promise<DiffReport> {
  const base = await openBase(scope, flags.base);
  const { commit } = base;
  const renderers = createRenderers(flags);
  const { generation, pairs = [] } = scope.generated
    ? await selectGenerated(scope, base, flags, renderers)
    : {};
  if (generation?.refusal) {
    const { cause, ...verdict } = generation.refusal;
    return { ...verdict, summary: REFUSALS[cause], changes: [], data: { base: commit, changes: [] } };
  }

  const options = {
    scope,
    commit,
    renderers,
    render: flags.render,
    changedFiles: new ChangedFileIndex(base.changedFiles),
  };
  const ofClusters = await Promise.all(pairs.map((pair) => reviewRoots(pair, options)));
  const ofRoots =
    scope.paths.length > 0
      ? [await reviewRoots(await selectHandWritten(scope, base, flags, renderers), options)]
      : [];
  const reviews = [...ofClusters, ...ofRoots];
  const changesIn = (some: readonly RootReview[]): Change[] =>
    foldChanges(some.flatMap(({ comparisons }) => comparisons).flatMap(changesOf));
  const clusterChanges = changesIn(ofClusters.filter((_, index) => !pairs[index]?.isRename));
  const changes = [...clusterChanges, ...changesIn(ofRoots)];
  const results = unique([
    ...(generation ? await distFindings(generation) : []),
    ...reviews.flatMap((review) => review.results),
  ]);

  // A commit has made a change if it has more than the files that waivers are written in.
  const isSynced = (path: string): boolean =>
    ofRoots.length > 0 ? posix.basename(path) !== SETTINGS_FILE : `/${path}`.includes(`/${DIST}/`);
  const { waivers, unjudged = [] } = generation?.synthesis ?? { waivers: scope.waivers };
  const verdict = await applyWaiversToChange(
    results.filter(isFinding),
    waivers,
    { stages: generation && scope.hasAllRoots ? ['diff'] : [], unjudged },
    { ...base, isChange: (paths) => paths.some(isSynced) },
  );
  const comparisons = reviews.flatMap((review) => review.comparisons);
  const summaries = [
    ...(generation
      ? [
          summaryOfClusters(
            clusterChanges,
            ofClusters.flatMap((review) => review.results).filter(isFinding),
            flags.base,
          ),
        ]
      : []),
    ...ofRoots.map((review) => summaryOfApplications(review, flags.base)),
  ];
  const report = {
    ...verdict,
    findings: unique([...scope.findings, ...verdict.findings]),
    skipped: [...results.filter(isUnchecked), ...(flags.render ? [] : [NOT_RENDERED])],
    failures: failuresOf(comparisons.flatMap(({ before, after }) => [before, after])),
    changes,
    summary: summaries.join(' '),
    data: { base: commit, rendered: flags.render, renders: renderers.helm.counts, changes },
  };
  return withLiveVolumes(report, comparisons, flags);
}
