import { existsSync, statSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { repoKey } from '../../../core/repo-key';
import { afterLast } from '../../../core/text';
import { findUp, isInside, toPosix } from '../tree/files';
import { spawnGit } from '../tree/git';
import { listWorkingTree } from '../tree/listing';
import { Snapshot } from '../tree/snapshot';
import { STDIN } from './read';

function gitLines(top: string, args: readonly string[]): string[] {
  return spawnGit(top, args).stdout.toString().split('\0').filter(Boolean);
}

/**
 * The top of the checkout that contains the first path. In a copy without `.git`, the top is the nearest folder that
 * has one of the Applications' `sourcePaths`.
 */
export function topOf(paths: readonly string[], cwd: string, sourcePaths: readonly string[] = []): string {
  const firstPath = resolve(cwd, paths.find((path) => path !== STDIN) ?? '.');
  const start = statSync(firstPath, { throwIfNoEntry: false })?.isDirectory()
    ? firstPath
    : dirname(firstPath);
  const guess = sourcePaths
    .filter((path) => /\w/.test(path) && !path.includes('..'))
    .map((path) => findUp(start, path))
    .find((top) => top !== undefined && dirname(top) !== top);
  return findUp(start, '.git') ?? guess ?? (isInside(cwd, start) ? cwd : start);
}

/** The URLs by which Applications may refer to the checkout. */
export interface CheckoutUrls {
  /** The URLs from `--repo-url`, which replace the Git remotes. */
  readonly repoUrl?: readonly string[];
  /** The URL from `repo.url`, which counts in addition to the others. */
  readonly ownUrl?: string;
  /** Turns off the guess that another URL is a fork or a mirror of the checkout. So does `repoUrl`. */
  readonly isExact?: boolean;
  /** Whether the base of a change has a path, which the change may have deleted. */
  readonly hadPath?: (path: string) => boolean;
}

/** The repository under review, and the URLs by which its Applications refer to it. */
export class Checkout {
  public readonly snapshot: Snapshot;
  public readonly isGit: boolean;
  private readonly stated: ReadonlySet<string>;
  public readonly isExact: boolean;
  /** The configured URLs, and the URLs that have since been recognized as a fork or a mirror. */
  private readonly known: Set<string>;
  /** The Git remotes, as `repoKey` gives them. */
  public readonly remotes: readonly string[];
  public readonly hadPath: CheckoutUrls['hadPath'];

  /** File names in findings start at `cwd`. */
  public constructor(
    public readonly top: string,
    private readonly cwd: string,
    { repoUrl: urls = [], ownUrl, isExact, hadPath }: CheckoutUrls = {},
  ) {
    this.hadPath = hadPath;
    this.isExact = isExact ?? urls.length > 0;
    this.isGit = existsSync(join(top, '.git'));
    const listing = this.isGit ? gitLines(top, ['config', '-z', '--get-regexp', '^remote\\..*url$']) : [];
    this.remotes = listing.map((entry) => repoKey(afterLast(entry, '\n')));
    const stated = urls.length > 0 ? urls.map(repoKey) : this.remotes;
    this.stated = new Set(ownUrl ? [...stated, repoKey(ownUrl)] : stated);
    this.known = new Set(this.stated);
    this.snapshot = new Snapshot(top, this.shown, this.isGit ? () => listWorkingTree(top) : undefined);
  }

  public readonly shown = (path: string): string => toPosix(relative(this.cwd, join(this.top, path)));

  public pathOf(file: string): string {
    return toPosix(relative(this.top, resolve(this.cwd, file))) || '.';
  }

  public hasOrHad(path: string): boolean {
    return this.snapshot.has(path) || this.hadPath?.(path) === true;
  }

  /** Treats a URL as this checkout from now on. */
  public recognize(repoURL: string): void {
    this.known.add(repoKey(repoURL));
  }

  public isSurelyNamedBy(repoURL: string): boolean {
    return this.stated.has(repoKey(repoURL));
  }

  /**
   * A fork or a mirror keeps the repository's name, and a copy has no remote to compare with. Such a URL is treated as
   * this checkout once one of the `paths` that are read through it exists here.
   */
  public isNamedBy(repoURL: string, paths: readonly string[]): boolean {
    const key = repoKey(repoURL);
    if (this.known.has(key)) return true;
    if (this.isExact || key === '' || repoURL.startsWith('oci://')) return false;
    const hasSameName = (remote: string): boolean => afterLast(remote, '/') === afterLast(key, '/');
    if (this.remotes.length > 0 && !this.remotes.some(hasSameName)) return false;
    const present = paths.map((path) => posix.join('/', path)).filter((path) => this.hasOrHad(path));
    // Every repository has the path `.`, so finding only that does not settle the URL for other sources.
    if (present.some((path) => path !== '/')) this.known.add(key);
    return present.length > 0;
  }
}

export function pathsReadThrough(source: Source, sources: readonly Source[]): string[] {
  if (source.chart !== '') return [];
  const valuesFolders = sources
    .flatMap(({ helm }) => helm.valueFiles)
    .filter((file) => source.ref !== '' && file.startsWith(`$${source.ref}/`))
    .map((file) => file.slice(source.ref.length + 2).replace(/[*?[].*/, '_'))
    // Every repository has the folder `.`, so there the file itself has to tell.
    .flatMap((file) => (file.includes('/') ? posix.dirname(file) : ['.', file]));
  return source.path === undefined ? valuesFolders : [source.path, ...valuesFolders];
}
