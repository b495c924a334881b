import type { ClusterPlan } from '../../../charts/plan';
import { cached } from '../../../core/data';
import { once } from '../../../core/read';
import { Base } from '../../generate/base';
import type { DistAccess } from '../../generate/dist-roots';
import { APPLICATION_KINDS, mentions } from '../../load/sources/resolved-source';
import type { RootSet } from '../../load/sources/root-set';
import { CommitTree } from '../../load/tree/commit-tree';
import type { Snapshot } from '../../load/tree/snapshot';

/** The clusters of one review share the commits that they open. */
const openedCommits = once<object, Map<string, Promise<Base>>>(() => new Map());

/** The `dist/` of a cluster at an earlier commit. The plan is that of the base, so no old input is read and no old code runs. */
export async function generatedRootsAt(
  commit: string,
  plan: ClusterPlan,
  access: DistAccess,
  review: { readonly top: string; readonly scope: { readonly cwd: string } },
): Promise<RootSet> {
  const past = await cached(openedCommits(review), commit, () =>
    Base.open(review.top, commit, review.scope.cwd),
  );
  past.prefetch([plan.facts.name]);
  return past.rootsOf(plan, access);
}

/**
 * The hand-written roots at an earlier commit. If one is missing there, it may have been a file with Applications that
 * was deleted since.
 */
export async function handWrittenRootsAt(
  commit: string,
  base: RootSet,
  rootsIn: (snapshot: Snapshot, paths: string[]) => Promise<RootSet>,
): Promise<RootSet> {
  const { top, shown } = base.repositories.checkout;
  const snapshot = (await CommitTree.open(top, commit)).snapshot(shown);
  const movedFrom = (base.paths.every((path) => snapshot.has(path)) ? [] : snapshot.paths)
    .filter((path) => /\.(ya?ml|json)$/.test(path) && !base.tree().has(path))
    .filter((path) => mentions(snapshot, path, APPLICATION_KINDS));
  return rootsIn(snapshot, [...base.paths, ...movedFrom]);
}
