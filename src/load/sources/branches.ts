import { cached } from '../../../core/data';
import type { Checkout } from '../manifests/checkout';
import { askGit, objectId, tryGit } from '../tree/git';

const REMOTE = 'refs/remotes/origin/';

/** The branches and tags of the repository under review, as far as the clone knows them. */
export class GitBranches {
  /** The branches that are known to get the files under review. A review adds the one that the change is merged into. */
  public readonly reviewed = new Set(['HEAD', 'main', 'master']);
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

  /** The commit of a branch, a tag or a commit id. */
  public async resolve(revision: string): Promise<string | undefined> {
    const isFullName = revision.startsWith('refs/tags/') || /^[0-9a-f]{7,}$/.test(revision);
    const tip = await this.tipOf(await this.named(revision));
    return tip ?? this.commitOf(isFullName ? revision : `refs/tags/${revision}`);
  }

  public async tags(): Promise<string[]> {
    const args = ['for-each-ref', '--format=%(refname:strip=2)', 'refs/tags'];
    return (await askGit(this.checkout.top, args))?.split('\n') ?? [];
  }

  public async isAncestor(commit: string, of: string): Promise<boolean> {
    return (await tryGit(this.checkout.top, ['merge-base', '--is-ancestor', commit, of])).ok;
  }

  /** The branch that a name such as `origin/main` or `HEAD` stands for in the clone. */
  public async branchOf(name: string): Promise<string | undefined> {
    const args = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', name];
    return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec((await askGit(this.checkout.top, args)) ?? '')?.[1];
  }

  private async findDefault(): Promise<string> {
    const named = await askGit(this.checkout.top, ['symbolic-ref', '-q', `${REMOTE}HEAD`]);
    if (named) return named.slice(REMOTE.length);
    return !(await this.tipOf('main')) && (await this.tipOf('master')) ? 'master' : 'main';
  }
}
