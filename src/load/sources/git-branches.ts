import { cached } from '../../../core/data';
import { isCommit } from '../../../core/versions';
import type { Checkout } from '../manifests/checkout';
import { askGit, listGit, objectId, tryGit } from '../tree/git';

const REMOTE = 'refs/remotes/origin/';

/** What the clone knows of the repository's branches. */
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
    return cached(
      this.tips,
      branch,
      async () => (await this.commitOf(REMOTE + branch)) ?? this.commitOf(`refs/heads/${branch}`),
    );
  }

  public async commitOf(name: string): Promise<string | undefined> {
    return this.checkout.isGit ? objectId(this.checkout.top, `${name}^{commit}`) : undefined;
  }

  public async isMerged(branch: string, commit: string): Promise<boolean> {
    const tip = await this.tipOf(branch);
    return (
      tip !== undefined && (await tryGit(this.checkout.top, ['merge-base', '--is-ancestor', tip, commit])).ok
    );
  }

  /** The files in which a branch differs from another, or from a commit. Undefined if the clone lacks one. */
  public differences(from: string, to: string): Promise<string[] | undefined> {
    return cached(this.compared, `${from} ${to}`, async () => {
      const [old, fresh] = [isCommit(from) ? from : await this.tipOf(from), await this.tipOf(to)];
      const listing = ['diff', '-z', '--name-only', '--no-renames'];
      return old && fresh ? listGit(this.checkout.top, [...listing, old, fresh]) : undefined;
    });
  }

  private async findDefault(): Promise<string> {
    const named = await askGit(this.checkout.top, ['symbolic-ref', '-q', `${REMOTE}HEAD`]);
    if (named) return named.slice(REMOTE.length);
    return !(await this.tipOf('main')) && (await this.tipOf('master')) ? 'master' : 'main';
  }
}
