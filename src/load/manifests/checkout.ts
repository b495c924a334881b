import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { afterLast } from '../../../core/text';
import { findUp, isInside, toPosix } from '../tree/files';
import { gitEnv, MAX_GIT_BYTES } from '../tree/git';
import { Snapshot } from '../tree/snapshot';

/** Host and path, which are the same in the URLs of one repository. */
export function repoKey(url: string): string {
  const text = url.trim().toLowerCase();
  const located = text.includes('://')
    ? text.replace(/^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d*(?=\/))?:?/, '$1/')
    : text.replace(/^(?:[^/@]*@)?([^/:]*):/, '$1/');
  return located
    .split('/')
    .filter(Boolean)
    .join('/')
    .replace(/^(www|ssh)\./, '')
    .replace(/\.git$/, '');
}

function gitLines(top: string, args: readonly string[]): string[] {
  const options = { cwd: top, env: gitEnv(top), encoding: 'utf8', maxBuffer: MAX_GIT_BYTES } as const;
  return ((spawnSync('git', args, options).stdout as string | null) ?? '').split('\0').filter(Boolean);
}

/** A copy without .git has no known top. It is the nearest folder that has one of the paths that Applications name. */
export function topOf(start: string, cwd: string, named: readonly string[]): string {
  const found = named
    .filter((path) => /\w/.test(path) && !path.includes('..'))
    .map((path) => findUp(start, path));
  const guess = found.find((top) => top !== undefined && dirname(top) !== top);
  return findUp(start, '.git') ?? guess ?? (isInside(cwd, start) ? cwd : start);
}

/** The repository under review, and the URLs by which its Applications name it. */
export class Checkout {
  public readonly snapshot: Snapshot;
  public readonly isGit: boolean;
  private readonly stated: ReadonlySet<string>;
  /** `stated`, and those that have been taken for this checkout. */
  private readonly known: Set<string>;
  private readonly remotes: readonly string[];

  /** Names in findings start at `cwd`. With `urls`, no other names this checkout. */
  public constructor(
    public readonly top: string,
    private readonly cwd: string,
    private readonly urls: readonly string[] = [],
    ownUrl?: string,
  ) {
    this.isGit = existsSync(join(top, '.git'));
    const listing = this.isGit ? gitLines(top, ['config', '-z', '--get-regexp', '^remote\\..*url$']) : [];
    this.remotes = listing.map((entry) => repoKey(afterLast(entry, '\n')));
    this.stated = new Set([
      ...(urls.length > 0 ? urls.map(repoKey) : this.remotes),
      ...(ownUrl ? [repoKey(ownUrl)] : []),
    ]);
    this.known = new Set(this.stated);
    const listFiles = (): string[] =>
      [...new Set(gitLines(top, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']))].filter(
        (path) => lstatSync(join(top, path), { throwIfNoEntry: false })?.isDirectory() === false,
      );
    this.snapshot = new Snapshot(top, this.shown, this.isGit ? listFiles : undefined);
  }

  public readonly shown = (path: string): string => toPosix(relative(this.cwd, join(this.top, path)));

  /** The reverse of `shown`. */
  public pathOf(file: string): string {
    return toPosix(relative(this.top, resolve(this.cwd, file))) || '.';
  }

  public isSurelyNamedBy(repoURL: string): boolean {
    return this.stated.has(repoKey(repoURL));
  }

  /**
   * A fork or a mirror keeps the repository's name, and a copy has no remote. Their URL is taken for this checkout once
   * one of the `paths` that are read through it is here.
   */
  public isNamedBy(repoURL: string, paths: readonly string[]): boolean {
    const key = repoKey(repoURL);
    if (this.known.has(key)) return true;
    if (this.urls.length > 0 || key === '' || repoURL.startsWith('oci://')) return false;
    const isAlike =
      this.remotes.length === 0 ||
      this.remotes.some((remote) => afterLast(remote, '/') === afterLast(key, '/'));
    const found = isAlike
      ? paths.map((path) => posix.join('/', path)).filter((path) => this.snapshot.has(path))
      : [];
    // Every repository has a top, so that proves nothing about the next path.
    if (found.some((path) => path !== '/')) this.known.add(key);
    return found.length > 0;
  }
}

/** The paths that an Application reads through one of its sources. */
export function pathsReadThrough(source: Source, all: readonly Source[]): string[] {
  if (source.chart !== '') return [];
  const lent = all
    .flatMap(({ helm }) => helm.valueFiles)
    .filter((file) => source.ref !== '' && file.startsWith(`$${source.ref}/`))
    .map((file) => posix.dirname(file.slice(source.ref.length + 2).replace(/[*?[].*/, '_')));
  return source.path === undefined ? lent : [source.path, ...lent];
}
