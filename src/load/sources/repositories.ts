import { cached } from '../../../core/data';
import { Unfollowable } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isCommit, isPinned } from '../../../core/versions';
import type { Toolbox } from '../helm/toolbox';
import type { Checkout } from '../manifests/checkout';
import { CommitTree } from '../tree/commit-tree';
import { askGit, listGit, objectId } from '../tree/git';
import { Snapshot } from '../tree/snapshot';
import { Unavailable } from '../helm/unavailable';
import { fetchRepository } from '../helm/git-download';

const REMOTE = 'refs/remotes/origin/';

export function snapshotOfCommit(tree: CommitTree, shown?: Snapshot['shown']): Snapshot {
  return new Snapshot(tree.onDisk(), shown, () => tree.paths);
}

/** The Git repositories that sources name: the one under review, its pinned commits, and others. */
export class Repositories {
  private readonly pinned = new Map<string, Promise<Snapshot | 'tree' | undefined>>();
  private readonly others = new Map<string, Promise<Snapshot>>();
  private readonly compared = new Map<string, Promise<string[] | undefined>>();
  private defaultBranch?: Promise<string>;

  public constructor(
    public readonly checkout: Checkout,
    private readonly tools: Toolbox,
  ) {}

  /**
   * What can be had without the network. A branch of this checkout is `tree`, the side that is being loaded. `paths` are
   * those that will be read.
   */
  public async atHand(
    tree: Snapshot,
    repoURL: string,
    revision: string,
    paths: readonly string[],
  ): Promise<Snapshot | undefined> {
    if (!this.checkout.isNamedBy(repoURL, paths)) return undefined;
    const found = await cached(this.pinned, revision, () => this.ofThisCheckout(revision));
    return found === 'tree' ? tree : found;
  }

  /** Throws an Unfollowable. */
  public fetch(repoURL: string, revision: string): Promise<Snapshot> {
    return cached(this.others, `${repoURL} ${revision}`, async () => {
      try {
        return new Snapshot(await fetchRepository(this.tools, repoURL, revision));
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        const url = withoutUrlCredentials(repoURL);
        const isOurs = this.checkout.isNamedBy(repoURL, []);
        const what = isOurs
          ? `This clone lacks ${revision}.`
          : `${url} is another repository; if it is this one, pass --repo-url.`;
        throw new Unfollowable(`${what} ${error.message}`);
      }
    });
  }

  /** A branch by its short name. `HEAD` is the remote's default, or else the usual one. */
  public async branchNamed(revision: string): Promise<string> {
    if (revision !== '' && revision !== 'HEAD') return revision.replace(/^refs\/heads\//, '');
    return (this.defaultBranch ??= this.findDefaultBranch());
  }

  /** The files in which two branches differ. Undefined if the clone lacks one. */
  public differences(from: string, to: string): Promise<string[] | undefined> {
    return cached(this.compared, `${from} ${to}`, async () => {
      const [old, fresh] = [await this.tipOf(from), await this.tipOf(to)];
      const listing = ['diff', '-z', '--name-only', '--no-renames'];
      return old && fresh ? listGit(this.checkout.top, [...listing, old, fresh]) : undefined;
    });
  }

  private async findDefaultBranch(): Promise<string> {
    const named = await askGit(this.checkout.top, ['symbolic-ref', '-q', `${REMOTE}HEAD`]);
    if (named) return named.slice(REMOTE.length);
    return !(await this.tipOf('main')) && (await this.tipOf('master')) ? 'master' : 'main';
  }

  private async tipOf(branch: string): Promise<string | undefined> {
    return (await this.commitOf(REMOTE + branch)) ?? this.commitOf(`refs/heads/${branch}`);
  }

  private async commitOf(name: string): Promise<string | undefined> {
    return this.checkout.isGit ? objectId(this.checkout.top, `${name}^{commit}`) : undefined;
  }

  private async ofThisCheckout(revision: string): Promise<Snapshot | 'tree' | undefined> {
    const { top, isGit } = this.checkout;
    if (revision === '' || revision === 'HEAD') return 'tree';
    if (await this.tipOf(revision)) return 'tree';
    const tag = revision.startsWith('refs/tags/') ? revision : `refs/tags/${revision}`;
    const commit = await this.commitOf(/^[0-9a-f]{7,}$/.test(revision) ? revision : tag);
    if (commit !== undefined) return snapshotOfCommit(await CommitTree.open(top, commit));
    const isFixed =
      isCommit(revision) || isPinned(revision, true) || tag === revision || /[*<>=~^]/.test(revision);
    return isFixed && isGit ? undefined : 'tree';
  }
}
