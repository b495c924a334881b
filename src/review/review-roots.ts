import { posix } from 'node:path';
import { groupBy } from '../../core/data';
import { inBoth, latest, type Pair } from '../../core/fate/transition';
import { fileSubject, hasErrors, unchecked, type Finding, type Unchecked } from '../../core/finding';
import type { Comparison } from '../../core/model/comparison';
import { ApplicationLoader } from '../load/sources/application-loader';
import type { ApplicationNode } from '../load/sources/application-node';
import { discoverApplications, type ApplicationGraph } from '../load/sources/discovery';
import { nodesOf, whyUnrendered } from '../load/sources/rendering';
import { mentions, type Renderers } from '../load/sources/resolved-source';
import { AffectedApplications, pairInstances } from './affected-applications';
import type { ChangedFileIndex } from './changed-file-index';
import { compareAffected, loadAffected } from './compare';
import { interimChanges } from './interim-states';
import { judgeComparison } from './new-findings';
import { nothingToFollow, type Scope } from './scope';
import type { RootPair } from './select';
import { uncheckedSwitch } from './switched-sources';

/** What a change does below one pair of roots. */
export interface RootReview {
  readonly comparisons: readonly Comparison[];
  readonly results: readonly (Finding | Unchecked)[];
  /** How many Applications there are, how many the change affects, and how many of those could be judged. */
  readonly counts: { readonly all: number; readonly affected: number; readonly judged: number };
}

type Graphs = Required<Pair<ApplicationGraph>>;

async function discoverBoth({ before, after }: RootPair, renderers: Renderers): Promise<Graphs> {
  const base = await discoverApplications(new ApplicationLoader(before, renderers));
  const [only, other] = base.instances;
  const clusterOf = (key: string): string | undefined =>
    other ? undefined : only?.roots.map((root) => root.family.get(key)).find(Boolean)?.resource.cluster;
  const { clusterSecrets } = base.loader;
  return {
    before: base,
    after: await discoverApplications(new ApplicationLoader(after, renderers, { clusterOf, clusterSecrets })),
  };
}

/** The changed manifests and values files that no Application reads, on either side. */
function strayFilesOf({ before, after }: Graphs, changedFiles: ChangedFileIndex): string[] {
  const graphs = [before, after];
  const { checkout } = after.loader.rootSet.repositories;
  const rootFiles = new Set(
    graphs.flatMap(({ files }) =>
      files.resources.map((resource) => checkout.pathOf(resource.locate([]).file ?? '')),
    ),
  );
  const isManifest = (path: string): boolean =>
    graphs.some(({ loader }) =>
      [/^apiVersion:/m, /^kind:/m].every((key) => mentions(loader.rootSet.tree(), path, key)),
    );
  return changedFiles
    .readByNone(nodesOf(graphs))
    .map(({ path }) => path)
    .filter((path) => !rootFiles.has(path) && /\.(ya?ml|json)$/.test(path))
    .filter((path) => /values|^Chart\./.test(posix.basename(path)) || isManifest(path));
}

const isEmpty = ({ instances }: ApplicationGraph): boolean =>
  instances.every(
    ({ roots, unowned, uncheckedInputs }) => roots.length + unowned.length + uncheckedInputs.length === 0,
  );

export interface ReviewOptions {
  readonly scope: Scope;
  readonly commit: string;
  readonly changedFiles: ChangedFileIndex;
  readonly renderers: Renderers;
  readonly render: boolean;
}

/** Loads, renders, compares and judges what a change affects below one pair of roots. */
export async function reviewRoots(roots: RootPair, options: ReviewOptions): Promise<RootReview> {
  const { changedFiles, renderers, commit } = options;
  const graphs = await discoverBoth(roots, renderers);
  const { isComplete, repositories } = roots.after;
  if (!isComplete && isEmpty(graphs.before) && isEmpty(graphs.after) && !hasErrors(graphs.after.findings))
    throw nothingToFollow(options.scope, graphs.after.unchecked);
  for (const { instances, unusableFiles } of [graphs.before, graphs.after])
    instances[0]?.uncheckedInputs.push(
      ...unusableFiles.filter(({ reads }) => changedFiles.files.some(({ path }) => reads?.(path))),
    );

  // When a whole cluster leaves Git, nothing syncs there any more, so its charts do not matter.
  const render = options.render && !(isComplete && isEmpty(graphs.after));
  const instances = pairInstances(graphs).map((pair) => new AffectedApplications(pair, changedFiles));
  for (const applications of instances) {
    await loadAffected(applications, render);
    for (const pair of inBoth(applications.affected)) {
      const reason = await uncheckedSwitch(pair, applications, commit);
      if (reason) pair.after.uncheckedInputs.push({ subject: pair.after.resource, reason });
    }
  }
  // If the roots lead to the whole cluster, a file that no Application reads is known not to be deployed there.
  const strayFiles = isComplete ? [] : strayFilesOf(graphs, changedFiles);

  const compare = async (applications: AffectedApplications): Promise<Comparison[]> => {
    const passing = (await interimChanges(applications)).map(async (interim) => {
      await loadAffected(interim, render);
      return compareAffected(interim, { helm: renderers.helm, render });
    });
    const interims = groupBy((await Promise.all(passing)).flat(), ({ after }) => after.facts.name);
    return compareAffected(applications, { helm: renderers.helm, render, strayFiles, interims });
  };
  const comparisons = (await Promise.all(instances.map(compare))).flat();
  const judged = await Promise.all(
    comparisons.map((comparison) => judgeComparison(comparison, renderers.helm)),
  );
  const strays = strayFiles.map((path) =>
    unchecked(
      fileSubject(repositories.checkout.shown(path)),
      'No Application that is known reads this file.',
    ),
  );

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
  return { comparisons, results: [...judged.flat(), ...strays], counts };
}
