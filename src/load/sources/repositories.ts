import { isTagRange, refNameOf } from '../../../core/argocd/revisions';
import { cached } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isCommit, isPinned } from '../../../core/versions';
import { FetchFailure } from '../helm/fetch-failure';
import { fetchRepository } from '../helm/git-download';
import { isGitServer, resolveRevision, type RemoteRevision } from '../helm/git-remote';
import type { Toolbox } from '../helm/toolbox';
import type { Checkout } from '../manifests/checkout';
import { CommitTree } from '../tree/commit-tree';
import { Snapshot } from '../tree/snapshot';
import { GitBranches } from './branches';
import { Mirrors } from './mirrors';

type LocalFiles = Snapshot | 'reviewed' | undefined;

export function missingRevision(repoURL: string, revision: string): InputError {
  const what = isTagRange(revision) ? 'no tag in the range' : 'no branch or tag';
  return new InputError(
    `${withoutUrlCredentials(repoURL)} has ${what} ${revision}.`,
    'Correct the revision, or push that branch or tag first.',
  );
}

/** The Git repositories that sources refer to: the repository under review, its pinned commits, and others. */
export class Repositories {
  public readonly branches: GitBranches;
  public readonly mirrors: Mirrors;
  private readonly pinned = new Map<string, Promise<LocalFiles>>();
  private readonly commits = new Map<string, Promise<Snapshot>>();
  private readonly others = new Map<string, Promise<Snapshot>>();

  public constructor(
    public readonly checkout: Checkout,
    private readonly tools: Toolbox,
  ) {
    this.branches = new GitBranches(checkout);
    this.mirrors = new Mirrors(checkout, (repoURL, revision) => this.fetch(repoURL, revision));
  }

  /**
   * The files of a source, if they are available offline. Every branch of this checkout is read from the revision that
   * is being `reviewed`. `paths` are the paths that will be read.
   */
  public async findLocal(repoURL: string, revision: string, paths: readonly string[]): Promise<LocalFiles> {
    const isThis =
      this.checkout.isNamedBy(repoURL, paths) || (await this.mirrors.include(repoURL, revision, paths));
    if (!isThis) return undefined;
    return cached(this.pinned, `${repoURL} ${revision}`, () => this.ofThisCheckout(repoURL, revision));
  }

  /** Throws an UncheckedError. */
  public fetch(repoURL: string, revision: string): Promise<Snapshot> {
    return cached(this.others, `${repoURL} ${revision}`, async () => {
      try {
        return new Snapshot(await fetchRepository(this.tools, repoURL, revision));
      } catch (error) {
        if (!(error instanceof FetchFailure)) throw error;
        if (await this.lacks(repoURL, revision))
          throw new UncheckedError(missingRevision(repoURL, revision).message);
        const url = withoutUrlCredentials(repoURL);
        const what = this.checkout.isNamedBy(repoURL, [])
          ? `This clone lacks ${revision}. Run \`git fetch --tags --force origin\`.`
          : `${url} is another repository; if it is this one, pass --repo-url.`;
        throw new UncheckedError(`${what} ${error.message}`);
      }
    });
  }

  /**
   * Fetches for an Application that is declared in `tree`. A revision that the server lacks is an InputError in the working tree. At an
   * earlier commit it is not, because the cluster may have synced it before it was deleted.
   */
  public async fetchFor(tree: Snapshot, repoURL: string, revision: string): Promise<Snapshot> {
    try {
      return await this.fetch(repoURL, revision);
    } catch (error) {
      const isMissing = tree === this.checkout.snapshot && (await this.lacks(repoURL, revision));
      throw isMissing ? missingRevision(repoURL, revision) : error;
    }
  }

  /** What a name refers to on the server now. A folder of this machine is never asked. */
  public onServer(repoURL: string, revision: string): Promise<RemoteRevision> {
    if (isGitServer(repoURL)) return resolveRevision(this.tools, repoURL, revision);
    return Promise.resolve({ name: revision, isUnknown: true });
  }

  /** Whether the server says that it has no such branch or tag. It does not list commits. */
  public async lacks(repoURL: string, revision: string): Promise<boolean> {
    const { commit, isUnknown } = await this.onServer(repoURL, revision || 'HEAD');
    return commit === undefined && !isUnknown && !/^[\da-f]{7,}$/i.test(revision);
  }

  /**
   * The commit that a branch or a tag of this repository refers to. The server knows best, because the clone may be
   * behind. Undefined if the clone lacks that commit.
   */
  public async commitOf(repoURL: string, revision: string): Promise<string | undefined> {
    const { commit } = await this.onServer(repoURL, revision);
    return commit === undefined ? this.branches.resolve(revision) : this.branches.commitOf(commit);
  }

  /** The files that a branch of this repository really has, from the clone or from the server. */
  public async filesOfBranch(repoURL: string, branch: string): Promise<Snapshot | undefined> {
    const { commit: onServer } = await this.onServer(repoURL, branch);
    const commit = await (onServer ? this.branches.commitOf(onServer) : this.branches.tipOf(branch));
    if (commit !== undefined) return this.filesOfCommit(commit);
    try {
      return new Snapshot(await fetchRepository(this.tools, repoURL, branch), this.checkout.shown);
    } catch (error) {
      if (error instanceof FetchFailure) return undefined;
      throw error;
    }
  }

  /** The files of a commit of the clone, under the names that they have in the checkout. */
  public filesOfCommit(commit: string): Promise<Snapshot> {
    const { top, shown } = this.checkout;
    return cached(this.commits, commit, async () => (await CommitTree.open(top, commit)).snapshot(shown));
  }

  /** The tag that a range refers to. The tags of the clone count if the server cannot be asked. */
  private async newestTag(repoURL: string, range: string): Promise<string> {
    const { name, isUnknown } = await this.onServer(repoURL, range);
    return isUnknown ? refNameOf(range, await this.branches.tags()) : name;
  }

  private async ofThisCheckout(repoURL: string, wanted: string): Promise<LocalFiles> {
    const { top, isGit } = this.checkout;
    const revision = isGit && isTagRange(wanted) ? await this.newestTag(repoURL, wanted) : wanted;
    if (['', 'HEAD'].includes(revision) || (await this.branches.tipOf(await this.branches.named(revision))))
      return 'reviewed';
    if (await this.branches.resolve(revision)) {
      const commit = await this.commitOf(repoURL, revision);
      return commit === undefined ? undefined : (await CommitTree.open(top, commit)).snapshot();
    }
    const isFixed =
      isCommit(revision) ||
      isPinned(revision, true) ||
      revision.startsWith('refs/tags/') ||
      isTagRange(wanted);
    return isFixed && isGit ? undefined : 'reviewed';
  }
}
