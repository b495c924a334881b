import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { driversOf } from '../../charts/drivers/lookup';
import type { ClusterPlan } from '../../charts/plan';
import { unique } from '../../core/data';
import { Failure } from '../../core/errors';
import type { Pair } from '../../core/fate/transition';
import type { ClusterFacts } from '../../core/model/facts';
import type { ChangedFile } from '../../core/model/unchecked-input';
import { Base } from '../generate/base';
import { changedClusters, renamedClusters } from '../generate/changed-clusters';
import { editedClusters } from '../generate/edited-clusters';
import { DIST } from '../generate/files';
import { Generation } from '../generate/generation';
import { factsOfRoots } from '../load/config/facts';
import { load } from '../load/config/repository';
import { loadSettings } from '../load/config/settings';
import { Checkout, topOf } from '../load/manifests/checkout';
import { readManifests, STDIN } from '../load/manifests/read';
import { Repositories, snapshotOfCommit } from '../load/sources/repositories';
import { APPLICATION_KINDS, mentions, type Renderers } from '../load/sources/resolved-source';
import type { RootSet } from '../load/sources/root-set';
import { CommitTree, resolveCommit } from '../load/tree/commit-tree';
import { isInside } from '../load/tree/files';
import { changedFilesSince } from '../load/tree/git';
import type { Snapshot } from '../load/tree/snapshot';
import { WorkingTree } from '../load/tree/working-tree';
import { chartsAtBase } from './edited-charts';
import { defaultsOf, ignoredFiles, type LoadFlags, type Scope } from './scope';

/** The same roots at the base and in the working tree. */
export interface RootPair extends Required<Pair<RootSet>> {
  /** Whether it only tries a removed cluster against the new one that may be its new name. */
  readonly isRename?: boolean;
}

/** The commit that a change is compared with. */
export interface ChangeBase {
  /** The top of the checkout. */
  readonly top: string;
  readonly commit: string;
  readonly changedFiles: readonly ChangedFile[];
}

export async function openBase({ cwd, paths }: Scope, ref: string): Promise<ChangeBase> {
  const top = topOf(paths, realpathSync(cwd));
  const outside = paths.find((path) => path === STDIN || !isInside(top, resolve(realpathSync(cwd), path)));
  if (outside !== undefined)
    throw new Failure(
      `${outside} is not in the checkout that is compared.`,
      'Name files or folders of one Git repository.',
    );
  const commit = await resolveCommit(top, ref);
  return { top, commit, changedFiles: await changedFilesSince(top, commit) };
}

/** The generated clusters that a change alters. Only those that it can reach are generated at all. */
export async function selectGenerated(
  scope: Scope,
  { top, commit, changedFiles }: ChangeBase,
  flags: LoadFlags,
  renderers: Renderers,
): Promise<{ readonly generation: Generation; readonly pairs: RootPair[] }> {
  const [base, repository] = await Promise.all([
    Base.open(top, commit, scope.cwd),
    load(new WorkingTree(scope.cwd)),
  ]);
  const only = scope.generated?.only ?? (await editedClusters(repository, base, changedFiles));
  const generation = new Generation(repository, only, base.clusters);
  if (generation.refusal) return { generation, pairs: [] };

  const withChartAtBase = chartsAtBase(base.tree, changedFiles, flags.charts, repository.tree);
  const changed = await changedClusters(
    generation,
    base,
    (release) => withChartAtBase(release) !== release,
    only,
  );
  const access = generation.access(renderers, flags.repoUrl, scope.generated?.overrides);
  base.prefetch(changed.map(({ planAtBase }) => planAtBase.facts.name));
  const currentPlan = ({ facts }: ClusterPlan): ClusterPlan | undefined =>
    generation.clusters.get(facts.name)?.plan;
  const pairs = changed.map(({ planAtBase, uncheckedInputs }) => ({
    before: { ...base.rootsOf(planAtBase, access, uncheckedInputs.before), withChartAtBase },
    after: generation.rootsOf(currentPlan(planAtBase) ?? planAtBase, access, uncheckedInputs.after),
  }));

  const plans = changed.map(({ planAtBase }) => planAtBase);
  const removed = plans.filter((plan) => !currentPlan(plan));
  const added = plans.filter(({ facts }) => !base.clusters.includes(facts.name));
  const renames = renamedClusters(removed, added).map(({ before, after }) => {
    const roots = base.rootsOf(before, access);
    return {
      before: { ...roots, facts: { ...roots.facts, name: after.facts.name }, withChartAtBase },
      after: generation.rootsOf(after, access),
      isRename: true,
    };
  });
  return { generation, pairs: [...pairs, ...renames] };
}

/** The roots that are written by hand. One that the change moves, or takes out of `roots`, is followed too. */
export async function selectHandWritten(
  scope: Scope,
  { top, commit, changedFiles }: ChangeBase,
  flags: LoadFlags,
  { helm }: Renderers,
): Promise<RootPair> {
  const cwd = realpathSync(scope.cwd);
  const checkout = new Checkout(top, cwd, { repoUrl: flags.repoUrl, ownUrl: scope.ownUrl });
  const baseTree = await CommitTree.open(top, commit);
  const baseFiles = snapshotOfCommit(baseTree, checkout.shown);
  const isNew = (path: string): boolean => !baseFiles.has(checkout.pathOf(path));
  const missing = scope.paths.find((path) => isNew(path) && !existsSync(resolve(cwd, path)));
  if (missing !== undefined)
    throw new Failure(`${missing} does not exist.`, 'Name a file or a folder of manifests.');

  const settingsTree = scope.hasAllRoots ? await CommitTree.open(top, commit, cwd) : undefined;
  const former = settingsTree && loadSettings(settingsTree);
  const formerRoots = (former?.settings?.roots ?? []).filter(
    (path) => !scope.generated || !path.startsWith(`${DIST}/`),
  );
  const factsAtBase =
    settingsTree && former?.settings
      ? factsOfRoots(defaultsOf(former, settingsTree), flags, driversOf(scope.facts))
      : scope.facts;
  const paths = unique([...scope.paths, ...formerRoots], String)
    .map((path) => checkout.pathOf(path))
    .filter((path) => !path.startsWith('..'));
  // If a path is new, a deleted file with Applications may be where that root was before.
  const movedFrom = (scope.paths.some(isNew) ? changedFiles : [])
    .map(({ path }) => path)
    .filter((path) => !checkout.snapshot.has(path) && /\.(ya?ml|json)$/.test(path))
    .filter((path) => mentions(baseFiles, path, APPLICATION_KINDS));

  const repositories = new Repositories(checkout, helm.tools);
  const rootsIn = async (
    snapshot: Snapshot,
    wanted: readonly string[],
    facts: ClusterFacts,
  ): Promise<RootSet> => {
    const present = wanted.filter((path) => snapshot.has(path));
    const ignores = ignoredFiles(scope, join(snapshot.root, checkout.pathOf('.')));
    const files = await readManifests(present, snapshot.root, {
      top: snapshot.root,
      shown: checkout.shown,
      ignores,
    });
    return { files, paths: present, facts, isComplete: false, repositories, tree: () => snapshot };
  };
  return {
    before: {
      ...(await rootsIn(baseFiles, [...paths, ...movedFrom], factsAtBase)),
      withChartAtBase: chartsAtBase(baseTree, changedFiles, flags.charts),
    },
    after: await rootsIn(checkout.snapshot, paths, scope.facts),
  };
}
