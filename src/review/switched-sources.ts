import { sameData } from '../../core/data';
import { latest, type Pair } from '../../core/fate/transition';
import type { ApplicationNode } from '../load/sources/application-node';
import { sourceKey, type GitSource } from '../load/sources/git-source';
import type { Repositories } from '../load/sources/repositories';
import type { RootPair } from '../load/sources/root-set';
import type { Snapshot } from '../load/tree/snapshot';
import type { AffectedApplications } from './affected-applications';
import { findDeletedBranch, reviewedBranches, takenAsMerged, type ReviewedBranches } from './branch-history';
import {
  hasPaths,
  leaveUnchecked,
  markMissing,
  switchToNamesake,
  withoutCounterpart,
  type BranchSource,
} from './branch-sources';
import type { Review } from './review';

/*
 * The loader reads every branch of the repository from the revision under review. That is wrong for a source that the
 * change moves to or from a branch, so such a source is loaded again, from the files that its branch really has.
 */

/** The sources of one Argo CD that read branches of this repository, and the files that each really gets. */
export class BranchSources {
  private readonly repositories: Repositories;
  private reviewed?: Promise<ReviewedBranches>;

  public constructor(
    private readonly applications: AffectedApplications,
    private readonly review: Review,
  ) {
    this.repositories = applications.instances.after.loader.rootSet.repositories;
  }

  /** Finds the files for the sources that switch, come or go. A source whose files cannot be had becomes unchecked. */
  public async filesOfSwitched(): Promise<Map<string, Snapshot>> {
    const found = new Map<string, Snapshot>();
    // What lies below a node that is loaded again, or is not judged, may not be what Argo CD gets.
    const unsettled = new Set<ApplicationNode | undefined>();
    const depthOf = (pair: Pair<ApplicationNode>): number => latest(pair).depth;
    for (const pair of this.applications.affected.toSorted((a, b) => depthOf(a) - depthOf(b))) {
      const { before, after } = pair;
      if ([before, after].some((node) => node?.lineage.some((owner) => unsettled.has(owner)))) continue;
      const namesake = switchToNamesake(pair, this.repositories);
      if (namesake) latest(pair).uncheckedInputs.push({ subject: latest(pair).resource, reason: namesake });
      if (namesake || sameData(before?.gitSources, after?.gitSources)) continue;
      const [oldSources, newSources] = [await this.of(before), await this.of(after)];
      const left = withoutCounterpart(oldSources, newSources).filter(
        (source) => !this.isLoadedFromTip(source),
      );
      const joined = withoutCounterpart(newSources, oldSources).filter(
        (source) => !this.isLoadedFromTip(source),
      );
      for (const source of [...left, ...joined]) {
        if (joined.includes(source) && (await this.isMissing(source))) {
          markMissing(source);
          unsettled.add(source.node);
          continue;
        }
        const files = await (left.includes(source)
          ? this.oldFiles(source, pair)
          : this.newFiles(source, pair));
        if (files === 'reviewed') continue;
        if (files) found.set(sourceKey(source.node.resource, source), files);
        else leaveUnchecked(source, latest(pair));
        unsettled.add(source.node).add(latest(pair));
      }
    }
    return found;
  }

  /** The files that an Application gets until the change is merged into the other branches that it keeps following. */
  public async filesOfFollowed({
    before,
    after,
  }: Required<Pair<ApplicationNode>>): Promise<Map<string, Snapshot>> {
    const found = new Map<string, Snapshot>();
    const [oldSources, newSources] = [await this.of(before), await this.of(after)];
    const switched = [
      ...withoutCounterpart(oldSources, newSources),
      ...withoutCounterpart(newSources, oldSources),
    ];
    for (const source of [...oldSources, ...newSources].filter((kept) => !switched.includes(kept))) {
      if ((await this.hasChange(source)) || (await this.isBranchOfOwner(source))) continue;
      const files = await this.repositories.filesOfBranch(source.url, source.branch);
      if (files) found.set(sourceKey(source.node.resource, source), files);
    }
    return found;
  }

  /** Whether an Application follows another branch of this repository than its root does. */
  public async followsOtherBranch(node: ApplicationNode): Promise<boolean> {
    const ofRoot = (await this.of(node.lineage.at(-1))).map(({ branch }) => branch);
    const sources = (await this.of(node)).filter((source) => !this.isLoadedFromTip(source));
    return ofRoot.length > 0 && sources.some(({ branch }) => !ofRoot.includes(branch));
  }

  private async oldFiles(
    source: BranchSource,
    pair: Pair<ApplicationNode>,
  ): Promise<Snapshot | 'reviewed' | undefined> {
    const { repositories, review } = this;
    const { target } = await this.branches();
    if (source.branch === target) return 'reviewed';
    if (!pair.after && (await this.isBranchOfOwner(source))) return 'reviewed';
    const files = await repositories.filesOfBranch(source.url, source.branch);
    // The removal of an Application is judged by the base if nothing better is known.
    if (!pair.after) return files && hasPaths(files, source) ? files : 'reviewed';
    if (files) return files;
    const deleted = await findDeletedBranch(source, target, repositories, review);
    if (!deleted) return undefined;
    if (deleted.lastCommit) return repositories.filesOfCommit(deleted.lastCommit);
    const reason = takenAsMerged(source.branch);
    pair.after.uncheckedInputs.push({ subject: pair.after.resource, reason, isOnlyListed: true });
    return 'reviewed';
  }

  private async newFiles(
    source: BranchSource,
    pair: Pair<ApplicationNode>,
  ): Promise<Snapshot | 'reviewed' | undefined> {
    const { branches } = this.repositories;
    if (await this.hasChange(source)) return 'reviewed';
    if (await this.isBranchOfOwner(source)) {
      // The new spec only arrives once this branch has the change. It may have commits of its own too.
      const tip = await branches.tipOf(source.branch);
      if (!pair.before || !tip || (await branches.isAncestor(tip, 'HEAD'))) return 'reviewed';
    }
    const files = await this.repositories.filesOfBranch(source.url, source.branch);
    if (pair.before || (files && hasPaths(files, source))) return files;
    // A new Application whose folder comes with the change syncs nothing until the change reaches its branch.
    const { before, after } = this.applications.instances;
    const [base, workingTree] = [before.loader.rootSet.tree(), after.loader.rootSet.tree()];
    const awaitsChange = hasPaths(workingTree, source) && (files !== undefined || !hasPaths(base, source));
    return awaitsChange || (!files && (await this.replacesFollower(source))) ? 'reviewed' : files;
  }

  /** Whether the server lacks a branch that the change comes to follow. The branch of the change may not be pushed yet. */
  private async isMissing(source: BranchSource): Promise<boolean> {
    if ((await this.hasChange(source)) || (await this.isBranchOfOwner(source))) return false;
    return (
      (await this.repositories.lacks(source.url, source.branch)) && !(await this.replacesFollower(source))
    );
  }

  /** Whether the change removes an Application that read the same files, as a rename does. */
  private async replacesFollower({ branch, paths }: BranchSource): Promise<boolean> {
    const removed = this.applications.affected.filter(({ after }) => !after);
    const sources = (await Promise.all(removed.map(({ before }) => this.of(before)))).flat();
    return sources.some((source) => source.branch === branch && sameData(source.paths, paths));
  }

  private async hasChange({ branch }: BranchSource): Promise<boolean> {
    const { target, current } = await this.branches();
    return branch === target || branch === current;
  }

  /** Whether the Application's own spec comes from this branch, which is then judged as if it had the change. */
  private async isBranchOfOwner({ node, branch }: BranchSource): Promise<boolean> {
    const sources = (await Promise.all(node.lineage.slice(1).map((owner) => this.of(owner)))).flat();
    return sources.some((source) => source.branch === branch && !this.isLoadedFromTip(source));
  }

  private isLoadedFromTip(source: BranchSource): boolean {
    const { branchFiles } = this.applications.instances.after.loader.rootSet;
    return branchFiles?.has(sourceKey(source.node.resource, source)) === true;
  }

  private async of(node: ApplicationNode | undefined): Promise<BranchSource[]> {
    const sources = (node?.gitSources ?? []).filter(({ isBranch }) => isBranch);
    if (!node || sources.length === 0) return [];
    const { named } = await this.branches();
    // A master that is gone stands for the default branch only if the base follows it, as it did before a rename.
    const isMaster = ({ revision }: GitSource): boolean => /^(refs\/heads\/)?master$/.test(revision);
    const isNewMaster = (source: GitSource): boolean =>
      isMaster(source) &&
      !this.applications.pairs.some(({ before }) =>
        before?.gitSources.some((old) => old.isBranch && isMaster(old)),
      );
    return Promise.all(
      sources.map(async (source) => ({
        ...source,
        node,
        branch: isNewMaster(source) ? 'master' : await named(source.revision),
      })),
    );
  }

  private branches(): Promise<ReviewedBranches> {
    const revisionsOf = (node?: ApplicationNode): string[] =>
      node && !node.parent
        ? node.gitSources.flatMap(({ isBranch, revision }) => (isBranch ? revision : []))
        : [];
    const ofRoots = ({ before, after }: Pair<ApplicationNode>): string[] =>
      revisionsOf(before).filter((revision) => revisionsOf(after).includes(revision));
    this.reviewed ??= reviewedBranches(
      this.repositories,
      this.review,
      this.applications.pairs.flatMap(ofRoots),
    );
    return this.reviewed;
  }
}

/**
 * The roots to load again, if a source has to be read from the tip of its branch. Otherwise the loaded Applications
 * stand, and those whose branch cannot be had are marked as unchecked.
 */
export async function withSwitchedSources(
  instances: readonly AffectedApplications[],
  { before, after }: RootPair,
  review: Review,
): Promise<RootPair | undefined> {
  const found = await Promise.all(
    instances.map((applications) => new BranchSources(applications, review).filesOfSwitched()),
  );
  const added = found.flatMap((files) => [...files]);
  if (added.length === 0) return undefined;
  const branchFiles = new Map([...(after.branchFiles ?? []), ...added]);
  return { before: { ...before, branchFiles }, after: { ...after, branchFiles } };
}
