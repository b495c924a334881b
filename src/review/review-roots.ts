import { groupBy } from '../../core/data';
import { inBoth, latest, type Pair } from '../../core/fate/transition';
import { hasErrors, isFinding, type Finding, type Unchecked } from '../../core/finding';
import type { Comparison } from '../../core/model/comparison';
import type { ApplicationNode } from '../load/sources/application-node';
import { shareInstallation } from '../load/sources/argocd-settings';
import { mirrorNotes, rootFilesOf, type ApplicationGraph } from '../load/sources/discovery';
import { whyUnrendered } from '../load/sources/rendering';
import type { RootPair } from '../load/sources/root-set';
import { notJudged } from '../rules/input/not-judged';
import { AffectedApplications, pairInstances, type Graphs } from './affected-applications';
import { reviewedApplications, type ApplicationTree } from './application-tree';
import { ChangedFileAccount } from './changed-files';
import { compareAffected } from './compare';
import { discoverBoth, withoutNewDestinations } from './discover-both';
import type { FileStatuses } from './file-statuses';
import { loadHiddenReaders } from './hidden-readers';
import { compareWithHistory } from './history';
import { compareInterims } from './interim-states';
import { judgeComparison } from './new-findings';
import { readsCheckout } from './outside-links';
import { addPluginChanges } from './plugin-changes';
import { withRepairedRoot } from './repaired-roots';
import type { Review } from './review';
import { namesClusters, nothingToFollow } from './scope';
import { mergeStandInResults } from './stand-in-findings';
import { withSwitchedSources } from './switched-sources';
import { unreadableRoots } from './unreadable-roots';

export interface RootReview {
  readonly comparisons: readonly Comparison[];
  readonly results: readonly (Finding | Unchecked)[];
  readonly files: FileStatuses;
  /** The files that deploy the roots of the working tree: their own files, or the kustomizations and charts that build them. */
  readonly roots: readonly string[];
  /** Whether an Application of the working tree reads a branch of this repository. */
  readonly readsCheckout: boolean;
  /** It is empty unless the review is `detailed`. */
  readonly applications: readonly ApplicationTree[];
  readonly counts: {
    /** How many Applications there are, how many the change affects, and how many of those could be judged. */
    readonly all: number;
    readonly affected: number;
    readonly judged: number;
    /** The sets and parents whose Applications are not all known, and so are not counted. */
    readonly unfollowed: number;
  };
}

const isEmpty = ({ instances }: ApplicationGraph): boolean =>
  instances.every(
    ({ roots, unowned, uncheckedInputs }) => roots.length + unowned.length + uncheckedInputs.length === 0,
  );

/** A root file that cannot be used is an unchecked input if it has changed, or if it hides Applications. */
function addUnusableFiles(graphs: Graphs, { changedFiles }: Review): void {
  for (const { instances, unusableFiles } of [graphs.before, graphs.after])
    instances[0]?.uncheckedInputs.push(
      ...unusableFiles.filter(
        ({ reads, mayReadAnyFile }) => mayReadAnyFile || changedFiles.files.some(({ path }) => reads?.(path)),
      ),
    );
}

function countApplications(
  instances: readonly AffectedApplications[],
  isRendered: (node?: ApplicationNode) => boolean,
): RootReview['counts'] {
  const isNoSet = (pair: Pair<ApplicationNode>): boolean => !latest(pair).isSet;
  const hidesApplications = ({ isSet, uncheckedSources }: ApplicationNode): boolean =>
    uncheckedSources.some(({ mayReadAnyFile }) => isSet || mayReadAnyFile);
  const pairs = instances.flatMap((applications) => applications.pairs);
  const affected = instances.flatMap((applications) => applications.affected).filter(isNoSet);
  return {
    all: pairs.filter(isNoSet).length,
    affected: affected.length,
    judged: affected.filter(({ before, after }) => isRendered(before) && isRendered(after)).length,
    unfollowed: pairs.filter(({ after }) => after && hidesApplications(after)).length,
  };
}

/**
 * Loads, renders, compares and judges what a change affects below one pair of roots. It starts again with other roots when
 * loading shows that a side has to be read from another commit, or for other clusters.
 */
export async function reviewRoots(roots: RootPair, review: Review): Promise<RootReview> {
  const { scope, flags, changedFiles, renderers } = review;
  const graphs = await discoverBoth(roots, renderers);
  const repaired = await withRepairedRoot(graphs, review);
  if (repaired) return reviewRoots({ ...roots, before: repaired }, review);
  const { isComplete } = roots.after;
  const hasNothing = isEmpty(graphs.before) && isEmpty(graphs.after) && !hasErrors(graphs.after.findings);
  if (hasNothing && !isComplete && !namesClusters(scope))
    throw nothingToFollow(scope, graphs.after.unchecked);
  const ofUnreadableRoots = isComplete ? [] : await unreadableRoots(graphs.after, review);
  addUnusableFiles(graphs, review);

  // When a whole cluster leaves Git, nothing syncs there any more, so its charts do not matter.
  const render = flags.render && !(isComplete && isEmpty(graphs.after));
  const instances = pairInstances(graphs).map((pair) => new AffectedApplications(pair, changedFiles, render));
  for (const { instances: sides } of instances) await shareInstallation([sides.before, sides.after]);
  for (const applications of instances) await applications.load('affected');
  const switched = await withSwitchedSources(instances, roots, review);
  if (switched) return reviewRoots(switched, review);
  for (const pair of inBoth(instances.flatMap(({ affected }) => affected)))
    addPluginChanges(pair, changedFiles.files);
  const hasStrays = new ChangedFileAccount(graphs, review).strays.length > 0;
  // A list of clusters that is new in this change may omit the cluster whose files change with it.
  const withStandIns = hasStrays && withoutNewDestinations(roots);
  if (withStandIns) return reviewRoots(withStandIns, review);
  if (hasStrays) for (const applications of instances) await loadHiddenReaders(applications);
  const account = new ChangedFileAccount(graphs, review);
  // A root that cannot be read already says that nothing below it is judged.
  const unseenStrays = account
    .unseenStrays()
    .map((input) => ({ ...input, isOnlyListed: ofUnreadableRoots.length > 0 }));
  graphs.after.instances[0]?.uncheckedInputs.push(...unseenStrays);

  const compare = async (applications: AffectedApplications): Promise<Comparison[]> => {
    const interims = groupBy(await compareInterims(applications, review), ({ after }) => after.facts.name);
    return compareAffected(applications, interims);
  };
  const compared = await Promise.all(
    instances.map((applications) => compareWithHistory(applications, review, () => compare(applications))),
  );
  const comparisons = compared.flatMap((part) => part.comparisons);
  const judged = await Promise.all(comparisons.map((pair) => judgeComparison(pair, renderers.helm)));

  const clusters = comparisons.flatMap(({ before, after }) => [before, after]);
  const isRendered = (node?: ApplicationNode): boolean =>
    !node || whyUnrendered(node, clusters) === undefined;
  const files = account.statuses(
    (node) => isRendered(node) && (flags.render || node.releases.every(({ isInflated }) => isInflated)),
    unseenStrays,
  );
  const isRepeated = (result: Finding | Unchecked): boolean =>
    isFinding(result) &&
    result.rule === notJudged.id &&
    ofUnreadableRoots.some(({ target }) => target === result.target);
  const results = [
    ...ofUnreadableRoots,
    ...mergeStandInResults(judged.flat()).filter((result) => !isRepeated(result)),
    ...compared.flatMap((part) => part.results),
    ...account.notes(files),
    ...mirrorNotes(graphs.after),
  ];
  return {
    comparisons,
    results,
    files,
    roots: rootFilesOf(graphs.after),
    readsCheckout: readsCheckout(graphs.after),
    applications: flags.detailed ? reviewedApplications(instances, comparisons) : [],
    counts: countApplications(instances, isRendered),
  };
}
