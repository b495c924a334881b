import { cached } from '../../../core/data';
import { UncheckedError } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isCommit, isPinned } from '../../../core/versions';
import { FetchFailure, fetchRepository } from '../helm/download';
import type { Toolbox } from '../helm/toolbox';
import type { Checkout } from '../manifests/checkout';
import { CommitTree } from '../tree/commit-tree';
import { askGit, listGit, objectId, tryGit } from '../tree/git';
import { Snapshot } from '../tree/snapshot';

const REMOTE = 'refs/remotes/origin/';

export class GitBranches {
  private readonly compared = new Map<string, Promise<string[] | undefined>>();
  private readonly tips = new Map<string, Promise<string | undefined>>();
  private defaultBranch?: Promise<string>;

  public constructor(private readonly checkout: Checkout) {}

  /** The short name of a branch. `HEAD` means the remote's default branch, and so does a `master` that no longer exists. */
  public async named(revision: string): Promise<string> {
    const name = revision.replace(/^refs\/heads\//, '');
    const isDefault = name === '' || name === 'HEAD' || (name === 'master' && !(await this.tipOf(name)));
    return isDefault ? (this.defaultBranch ??= this.findDefault()) : name;
  }

  public tipOf(branch: string): Promise<string | undefined> {
    const find = async (): Promise<string | undefined> =>
      (await this.commitOf(REMOTE + branch)) ?? this.commitOf(`refs/heads/${branch}`);
    return cached(this.tips, branch, find);
  }

  public async commitOf(name: string): Promise<string | undefined> {
    return this.checkout.isGit ? objectId(this.checkout.top, `${name}^{commit}`) : undefined;
  }

  public async isMerged(branch: string, commit: string): Promise<boolean> {
    const tip = await this.tipOf(branch);
    if (tip === undefined) return false;
    return (await tryGit(this.checkout.top, ['merge-base', '--is-ancestor', tip, commit])).ok;
  }

  /** The files in which a branch differs from another branch or a commit. Undefined if the clone lacks either. */
  public differences(from: string, to: string): Promise<string[] | undefined> {
    return cached(this.compared, `${from} ${to}`, async () => {
      const oldCommit = isCommit(from) ? from : await this.tipOf(from);
      const newCommit = await this.tipOf(to);
      if (!oldCommit || !newCommit) return undefined;
      return listGit(this.checkout.top, ['diff', '-z', '--name-only', '--no-renames', oldCommit, newCommit]);
    });
  }

  private async findDefault(): Promise<string> {
    const named = await askGit(this.checkout.top, ['symbolic-ref', '-q', `${REMOTE}HEAD`]);
    if (named) return named.slice(REMOTE.length);
    return !(await this.tipOf('main')) && (await this.tipOf('master')) ? 'master' : 'main';
  }
}

type LocalFiles = Snapshot | 'reviewed' | undefined;

export function snapshotOfCommit(tree: CommitTree, shown?: Snapshot['shown']): Snapshot {
  return new Snapshot(tree.onDisk(), shown, () => tree.paths);
}

/** The Git repositories that sources refer to: the repository under review, its pinned commits, and others. */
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
   * The files of a source, if they are available offline. Every branch of this checkout is read from the revision that
   * is being `reviewed`. `paths` are the paths that will be read.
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
        const what = this.checkout.isNamedBy(repoURL, [])
          ? `This clone lacks ${revision}.`
          : `${url} is another repository; if it is this one, pass --repo-url.`;
        throw new UncheckedError(`${what} ${error.message}`);
      }
    });
  }

  private async ofThisCheckout(revision: string): Promise<LocalFiles> {
    const { top, isGit } = this.checkout;
    if (revision === '' || revision === 'HEAD' || (await this.branches.tipOf(revision))) return 'reviewed';
    const tag = revision.startsWith('refs/tags/') ? revision : `refs/tags/${revision}`;
    const commit = await this.branches.commitOf(/^[0-9a-f]{7,}$/.test(revision) ? revision : tag);
    if (commit !== undefined) return snapshotOfCommit(await CommitTree.open(top, commit));
    const isFixed =
      isCommit(revision) || isPinned(revision, true) || tag === revision || /[*<>=~^]/.test(revision);
    return isFixed && isGit ? undefined : 'reviewed';
  }
}
