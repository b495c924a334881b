import { posix } from 'node:path';
import { groupBy } from '../../core/data';
import { latest, type Pair } from '../../core/fate/transition';
import { fileSubject, hasErrors, unchecked, type Finding, type Unchecked } from '../../core/finding';
import type { Comparison } from '../../core/model/comparison';
import type { ApplicationNode } from '../load/sources/application-node';
import type { ApplicationGraph } from '../load/sources/discovery';
import { nodesOf, whyUnrendered } from '../load/sources/rendering';
import { mentions } from '../load/sources/resolved-source';
import { AffectedApplications, pairInstances, type Graphs } from './affected-applications';
import { compareAffected } from './compare';
import { discoverBoth } from './discover-both';
import { compareWithHistory } from './history';
import { compareInterims } from './interim-states';
import { judgeComparison } from './new-findings';
import { addPluginChanges } from './plugin-changes';
import type { Review } from './review';
import { namesClusters, leadsIntoCluster, nothingToFollow } from './scope';
import type { RootPair } from './select';
import { mergeStandInResults } from './stand-in-findings';
import { withSwitchedSources } from './switched-sources';

export interface RootReview {
  readonly comparisons: readonly Comparison[];
  readonly results: readonly (Finding | Unchecked)[];
  /** How many Applications there are, how many the change affects, and how many of those could be judged. */
  readonly counts: { readonly all: number; readonly affected: number; readonly judged: number };
}

const STRAY = 'No Application that is known reads this file.';

/** The changed manifests and values files that no Application reads, on either side. */
function strayFilesOf({ before, after }: Graphs, { scope, changedFiles }: Review): string[] {
  const graphs = [before, after];
  const { checkout } = after.loader.rootSet.repositories;
  const roots = graphs.flatMap(({ files }) => files.resources);
  const rootFiles = new Set(roots.map((resource) => checkout.pathOf(resource.locate([]).file ?? '')));
  const isManifest = (path: string): boolean =>
    graphs.some(({ loader }) =>
      [/^apiVersion:/m, /^kind:/m].every((key) => mentions(loader.rootSet.tree(), path, key)),
    );
  return changedFiles
    .readByNone(nodesOf(graphs))
    .map(({ path }) => path)
    .filter((path) => !rootFiles.has(path) && /\.(ya?ml|json)$/.test(path))
    .filter((path) => !leadsIntoCluster(scope, checkout.shown(path)))
    .filter((path) => /values|^Chart\./.test(posix.basename(path)) || isManifest(path));
}

const isEmpty = ({ instances }: ApplicationGraph): boolean =>
  instances.every(
    ({ roots, unowned, uncheckedInputs }) => roots.length + unowned.length + uncheckedInputs.length === 0,
  );

/** Loads, renders, compares and judges what a change affects below one pair of roots. */
export async function reviewRoots(roots: RootPair, review: Review): Promise<RootReview> {
  const { scope, flags, changedFiles, renderers } = review;
  const graphs = await discoverBoth(roots, renderers);
  const { isComplete, repositories } = roots.after;
  const hasNothing = isEmpty(graphs.before) && isEmpty(graphs.after) && !hasErrors(graphs.after.findings);
  if (hasNothing && !isComplete && !namesClusters(scope))
    throw nothingToFollow(scope, graphs.after.unchecked);
  for (const { instances, unusableFiles } of [graphs.before, graphs.after])
    instances[0]?.uncheckedInputs.push(
      ...unusableFiles.filter(({ reads }) => changedFiles.files.some(({ path }) => reads?.(path))),
    );

  // When a whole cluster leaves Git, nothing syncs there any more, so its charts do not matter.
  const render = flags.render && !(isComplete && isEmpty(graphs.after));
  const instances = pairInstances(graphs).map((pair) => new AffectedApplications(pair, changedFiles, render));
  for (const applications of instances) await applications.load('affected');
  const switched = await withSwitchedSources(instances, roots, review);
  if (switched) return reviewRoots(switched, review);
  // If the roots lead to the whole cluster, a file that no Application reads is known not to be deployed there.
  const strayFiles = isComplete ? [] : strayFilesOf(graphs, review);

  const compare = async (applications: AffectedApplications): Promise<Comparison[]> => {
    const interims = groupBy(await compareInterims(applications, review), ({ after }) => after.facts.name);
    return compareAffected(applications, { strayFiles, interims });
  };
  const compared = await Promise.all(
    instances.map((applications) => compareWithHistory(applications, review, () => compare(applications))),
  );
  const comparisons = compared.flatMap((part) => part.comparisons);
  const judged = await Promise.all(comparisons.map((pair) => judgeComparison(pair, renderers.helm)));
  const strays = strayFiles.map((path) => unchecked(fileSubject(repositories.checkout.shown(path)), STRAY));

  const clusters = comparisons.flatMap(({ before, after }) => [before, after]);
  const isNoSet = (pair: Pair<ApplicationNode>): boolean => !latest(pair).isSet;
  const isRendered = (node?: ApplicationNode): boolean =>
    !node || whyUnrendered(node, clusters) === undefined;
  const affected = instances.flatMap((applications) => applications.affected).filter(isNoSet);
  const counts = {
    all: instances.flatMap(({ pairs }) => pairs).filter(isNoSet).length,
    affected: affected.length,
    judged: affected.filter(({ before, after }) => isRendered(before) && isRendered(after)).length,
  };
  return {
    comparisons,
    results: [...mergeStandInResults(judged.flat()), ...compared.flatMap((part) => part.results), ...strays],
    counts,
  };
}
