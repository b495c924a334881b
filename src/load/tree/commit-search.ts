import { posix } from 'node:path';
import { unique } from '../../../core/data';
import { blobsOfCommit, SOURCE_FILE } from './commit-blobs';
import { MAX_GIT_BYTES, tryGit } from './git';
import { objectStoreOf } from './object-store';

/** A command line has a limited length. With more files than this, they are left out by their extensions. */
const MAX_PATHS = 200;

/** Git would fetch each file that a partial clone lacks by itself. This fetches the manifests together, and leaves out the rest. */
async function withoutAbsentFiles(top: string, commit: string): Promise<string[]> {
  const store = objectStoreOf(top);
  if (!store.isPartial) return [];
  const blobs = await blobsOfCommit(top, commit);
  const isSearched = (path: string): boolean => SOURCE_FILE.test(path) || path.endsWith('.ts');
  store.obtain(
    commit,
    blobs.paths.filter(isSearched).map((path) => blobs.idOf(path)),
  );
  const absent = blobs.paths.filter((path) => store.absentFrom(commit).has(blobs.idOf(path)));
  const isOneOfMany = (path: string): boolean =>
    absent.length > MAX_PATHS && !isSearched(path) && posix.extname(path) !== '';
  return unique(
    absent.map((path) =>
      isOneOfMany(path) ? `:(exclude)*${posix.extname(path)}` : `:(exclude,literal)${path}`,
    ),
  );
}

/** The output of `git grep` for a commit. */
export async function grepCommit(
  top: string,
  commit: string,
  args: readonly string[],
  pathspecs: readonly string[] = [],
): Promise<string> {
  const grep = ['grep', ...args, commit, '--', ...pathspecs, ...(await withoutAbsentFiles(top, commit))];
  return (await tryGit(top, grep, { maxBytes: MAX_GIT_BYTES })).stdout.toString();
}
