import { cached } from '../../../core/data';
import { UncheckedError } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isCommit, isPinned } from '../../../core/versions';
import { FetchFailure, fetchRepository } from '../helm/download';
import type { Toolbox } from '../helm/toolbox';
import type { Checkout } from '../manifests/checkout';
import { CommitTree } from '../tree/commit-tree';
import { Snapshot } from '../tree/snapshot';
import { GitBranches } from './git-branches';

type LocalFiles = Snapshot | 'reviewed' | undefined;

export function snapshotOfCommit(tree: CommitTree, shown?: Snapshot['shown']): Snapshot {
  return new Snapshot(tree.onDisk(), shown, () => tree.paths);
}

/** The Git repositories that sources name: the one under review, its pinned commits, and others. */
export class Repositories {
  public readonly branches: GitBranches;
  private readonly pinned = new Map<string, Promise<LocalFiles>>();
  private readonly others = new Map<string, Promise<Snapshot>>();

  public constructor(
    public readonly checkout: Checkout,
    private readonly tools: Toolbox,
  ) {
    this.branches = new GitBranches(checkout);
  }

  /**
   * The files of a source, if they can be had without the network. Every branch of this checkout is read from the
   * revision that is being `reviewed`. `paths` are those that will be read.
   */
  public async findLocal(repoURL: string, revision: string, paths: readonly string[]): Promise<LocalFiles> {
    if (!this.checkout.isNamedBy(repoURL, paths)) return undefined;
    return cached(this.pinned, revision, () => this.ofThisCheckout(revision));
  }

  /** Throws an UncheckedError. */
  public fetch(repoURL: string, revision: string): Promise<Snapshot> {
    return cached(this.others, `${repoURL} ${revision}`, async () => {
      try {
        return new Snapshot(await fetchRepository(this.tools, repoURL, revision));
      } catch (error) {
        if (!(error instanceof FetchFailure)) throw error;
        const url = withoutUrlCredentials(repoURL);
        const isOurs = this.checkout.isNamedBy(repoURL, []);
        const what = isOurs
          ? `This clone lacks ${revision}.`
          : `${url} is another repository; if it is this one, pass --repo-url.`;
        throw new UncheckedError(`${what} ${error.message}`);
      }
    });
  }

  private async ofThisCheckout(revision: string): Promise<LocalFiles> {
    const { top, isGit } = this.checkout;
    if (revision === '' || revision === 'HEAD') return 'reviewed';
    if (await this.branches.tipOf(revision)) return 'reviewed';
    const tag = revision.startsWith('refs/tags/') ? revision : `refs/tags/${revision}`;
    const commit = await this.branches.commitOf(/^[0-9a-f]{7,}$/.test(revision) ? revision : tag);
    if (commit !== undefined) return snapshotOfCommit(await CommitTree.open(top, commit));
    const isFixed =
      isCommit(revision) || isPinned(revision, true) || tag === revision || /[*<>=~^]/.test(revision);
    return isFixed && isGit ? undefined : 'reviewed';
  }
}
