import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { driversOf } from '../../charts/drivers/lookup';
import type { ClusterPlan } from '../../charts/plan';
import { unique } from '../../core/data';
import { Failure } from '../../core/errors';
import type { ClusterFacts } from '../../core/model/facts';
import { Base } from '../generate/base';
import { changedClusters, editedClusters, renamedClusters } from '../generate/changed-clusters';
import { Generation } from '../generate/generation';
import { factsOfRoots } from '../load/config/facts';
import { load } from '../load/config/repository';
import { loadSettings } from '../load/config/settings';
import { Checkout } from '../load/manifests/checkout';
import { readManifests } from '../load/manifests/read';
import { Repositories } from '../load/sources/repositories';
import { APPLICATION_KINDS, mentions } from '../load/sources/resolved-source';
import type { RootPair, RootSet } from '../load/sources/root-set';
import { CommitTree } from '../load/tree/commit-tree';
import type { Snapshot } from '../load/tree/snapshot';
import { WorkingTree } from '../load/tree/working-tree';
import type { Verdict } from '../rules/waivers';
import { reviewedBranches } from './branch-history';
import { chartsAtBase } from './edited-charts';
import { generatedRootsAt, handWrittenRootsAt } from './history/past-roots';
import { rootsAtBase, type Review } from './review';
import { defaultsOf, ignoredFiles } from './scope';
import { withSwitchedDist } from './switched-dist';

/**
 * The generated clusters that a change alters. Only the clusters that it may affect are generated. Each of the `renames`
 * pairs a removed cluster with an added cluster that may be its new name.
 */
export async function selectGenerated(review: Review): Promise<{
  base: Base;
  generation: Generation;
  refusal?: Verdict;
  pairs?: RootPair[];
  renames?: RootPair[];
}> {
  const { scope, flags, top, commit, changedFiles } = review;
  const [base, repository] = await Promise.all([
    Base.open(top, commit, scope.cwd),
    load(new WorkingTree(scope.cwd)),
  ]);
  const only = scope.generated?.only ?? (await editedClusters(repository, base, changedFiles.files));
  const generation = new Generation(repository, only, base.clusters);
  const refusal = generation.refusal();
  if (refusal) return { base, generation, refusal };

  const withChartAtBase = chartsAtBase(base.tree, review, repository.tree);
  const changed = await changedClusters(generation, base, (release) => withChartAtBase(release) !== release);
  const plans = changed.map(({ planAtBase }) => planAtBase);
  base.prefetch(plans.map(({ facts }) => facts.name));
  const access = generation.access(review.renderers, flags.repoUrl, scope.generated?.overrides);
  const currentPlan = ({ facts }: ClusterPlan): ClusterPlan | undefined =>
    generation.clusters.get(facts.name)?.plan;
  const places = await Promise.all(
    changed.map(({ planAtBase, uncheckedReasons }) => {
      const before = {
        ...base.rootsOf(planAtBase, access, uncheckedReasons.before),
        withChartAtBase,
        atCommit: (id: string) => generatedRootsAt(id, planAtBase, access, review),
        waivers: generation.synthesis.waivers,
      };
      const after = generation.rootsOf(currentPlan(planAtBase) ?? planAtBase, access, uncheckedReasons.after);
      return withSwitchedDist({ before, after }, planAtBase, access, review);
    }),
  );
  const pairs = places.flatMap(({ pair, switched }) => (switched ? [pair, switched] : [pair]));

  const removed = plans.filter((plan) => !currentPlan(plan));
  const added = plans.filter(({ facts }) => !base.clusters.includes(facts.name));
  const renames = renamedClusters(removed, added).map(({ before, after }) => {
    const roots = base.rootsOf(before, access);
    return {
      before: { ...roots, facts: { ...roots.facts, name: after.facts.name }, withChartAtBase },
      after: generation.rootsOf(after, access),
    };
  });
  return { base, generation, pairs, renames };
}

/** The roots that are written by hand. A root that the change moves, or takes out of `roots`, is followed too. */
export async function selectHandWritten(review: Review): Promise<RootPair> {
  const { scope, flags, top, commit, changedFiles } = review;
  const cwd = realpathSync(scope.cwd);
  const checkout = new Checkout(top, cwd, {
    repoUrl: flags.repoUrl,
    ownUrl: scope.ownUrl,
    hadPath: (path) => baseFiles.has(path),
  });
  const baseTree = await CommitTree.open(top, commit);
  const baseFiles: Snapshot = baseTree.snapshot(checkout.shown);
  checkout.snapshot.differsFrom(
    baseFiles,
    changedFiles.files.map(({ path }) => path),
  );
  const isNew = (path: string): boolean => !baseFiles.has(checkout.pathOf(path));
  const missing = scope.paths.find((path) => isNew(path) && !existsSync(resolve(cwd, path)));
  if (missing !== undefined)
    throw new Failure(`${missing} does not exist.`, 'Name a file or a folder of manifests.');

  const settingsTree = scope.hasAllRoots ? await CommitTree.open(top, commit, cwd) : undefined;
  const former = settingsTree && loadSettings(settingsTree);
  const homeIn = ({ root }: Snapshot): string => join(root, checkout.pathOf('.'));
  const formerRoots = settingsTree ? rootsAtBase(settingsTree, scope) : [];
  const factsAtBase =
    settingsTree && former?.settings
      ? factsOfRoots(defaultsOf(former, settingsTree), flags, driversOf(scope.facts))
      : scope.facts;
  const paths = unique([...scope.paths, ...formerRoots], String)
    .map((path) => checkout.pathOf(path))
    .filter((path) => !path.startsWith('..'));
  // If a path is new, a deleted file with Applications may be where that root was before.
  const movedFrom = (scope.paths.some(isNew) ? changedFiles.files : [])
    .map(({ path }) => path)
    .filter((path) => !checkout.snapshot.has(path) && /\.(ya?ml|json)$/.test(path))
    .filter((path) => mentions(baseFiles, path, APPLICATION_KINDS));

  const repositories = new Repositories(checkout, review.renderers.helm.tools);
  const { target, current = target } = await reviewedBranches(repositories, review, []);
  repositories.branches.reviewed.add(target).add(current);
  const rootsIn = async (snapshot: Snapshot, rootPaths: string[], facts: ClusterFacts): Promise<RootSet> => {
    const present = rootPaths.filter((path) => snapshot.has(path));
    const ignores = ignoredFiles(scope, homeIn(snapshot));
    const { root } = snapshot;
    const files = await readManifests(present, root, { top: root, shown: checkout.shown, ignores });
    return { files, paths: present, facts, isComplete: false, repositories, tree: () => snapshot };
  };
  const before = await rootsIn(baseFiles, [...paths, ...movedFrom], {
    ...factsAtBase,
    plugins: scope.facts.plugins,
  });
  const atCommit = (id: string): Promise<RootSet> =>
    handWrittenRootsAt(id, before, (snapshot, found) => rootsIn(snapshot, found, before.facts));
  const waivers = [...scope.waivers, ...(former?.waivers ?? [])];
  return {
    before: { ...before, withChartAtBase: chartsAtBase(baseTree, review), atCommit, waivers },
    after: await rootsIn(checkout.snapshot, paths, scope.facts),
  };
}
