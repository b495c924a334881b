import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { spawnGit } from './git';

/** Takes an absolute path that starts at the top of the checkout, or at the real path of that top. */
export type IsIgnored = (path: string) => boolean;

function listIgnored(top: string): Set<string> {
  if (!existsSync(join(top, '.git'))) return new Set();
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const listing = spawnGit(top, args).stdout.toString();
  const paths = listing.split('\0').map((path) => path.replace(/\/$/, ''));
  const below = paths.filter((path) => path !== '' && path !== '.');
  return new Set([top, realpathSync(top)].flatMap((start) => below.map((path) => join(start, path))));
}

/** Finds what Git ignores and does not track, which Argo CD never sees. In a folder without Git, that is nothing. */
export function ignoredIn(top: string): IsIgnored {
  let ignored: ReadonlySet<string> | undefined;
  return (path) => {
    ignored ??= listIgnored(top);
    if (ignored.size === 0) return false;
    const normal = join(path, '.');
    for (let end = normal.length; end > 0; end = normal.lastIndexOf(sep, end - 1))
      if (ignored.has(normal.slice(0, end))) return true;
    return false;
  };
}
