import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { normalizeRepo } from '../../../core/argocd/project';
import { afterLast, withoutTrailingSlash } from '../../../core/text';
import { findUp, toPosix } from '../tree/files';
import { WorkingTree } from '../tree/working-tree';

/** A file or folder of the checkout. */
export interface LocalPath {
  readonly absolute: string;
  /** For findings. */
  readonly shown: string;
}

/** Forks and mirrors keep the name, so that is what is compared. */
const repoName = (url: string): string => afterLast(normalizeRepo(withoutTrailingSlash(url)), '/');

/** Finds what an Application takes from the Git repository that the Application itself lies in. */
export class Checkout {
  private readonly remotes = new Map<string, string[]>();

  public constructor(private readonly cwd: string) {}

  /** Throws an InputError for a path that leads out of the checkout. */
  public find(manifestFile: string, repo: string, path: string): LocalPath | undefined {
    const start = manifestFile === '-' ? this.cwd : dirname(resolve(this.cwd, manifestFile));
    // A copy without .git has no known top: it is the nearest folder that has the path.
    const top = findUp(start, '.git') ?? (join('.', path) === '.' ? undefined : findUp(start, path));
    if (repo.startsWith('oci://')) return undefined;
    if (top === undefined || dirname(top) === top || !existsSync(join(top, path))) return undefined;
    const remotes = this.remotesOf(top);
    if (remotes.length > 0 && !remotes.includes(repoName(repo))) return undefined;
    return {
      absolute: new WorkingTree(top).resolve(join('.', path)),
      shown: toPosix(relative(this.cwd, join(top, path))),
    };
  }

  private remotesOf(top: string): string[] {
    if (!existsSync(join(top, '.git'))) return [];
    let names = this.remotes.get(top);
    if (names === undefined) {
      const { stdout } = spawnSync('git', ['config', '--get-regexp', '^remote\\..*\\.url$'], {
        cwd: top,
        encoding: 'utf8',
      });
      names = ((stdout as string | null) ?? '').split('\n').filter(Boolean).map(repoName);
      this.remotes.set(top, names);
    }
    return names;
  }
}
