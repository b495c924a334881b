import { refNameOf } from '../../../core/argocd/revisions';
import { Failure } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isCommit } from '../../../core/versions';
import { scratchFolder } from '../tree/cleanup';
import { NO_HOOK_VARIABLES, tryGit } from '../tree/git';
import type { RunOptions, RunResult } from '../tree/process';
import { runWithRetries } from './retry';
import type { Toolbox } from './toolbox';

const SETTINGS = ['core.autocrlf=false', 'core.hooksPath=/dev/null', 'protocol.ext.allow=never'];
/** A server that does not answer must not hold up a run that has a copy to work with. */
const LISTING_TIMEOUT_MS = 15_000;

export const isGitServer = (url: string): boolean =>
  /^((https?|ssh|git):\/\/\w|\w[\w.-]*@\w[\w.-]*:)/i.test(url);

/** Runs Git for another repository, in a folder that is not the user's. */
export function remoteGit(folder: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const env = { ...NO_HOOK_VARIABLES, GIT_LFS_SKIP_SMUDGE: '1' };
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  return runWithRetries(() => tryGit(folder, [...settings, ...args], { ...options, env }));
}

/** The commit of each ref that a repository has now. It is asked once in a run. Undefined if it cannot be asked. */
function listRefs(tools: Toolbox, url: string): Promise<ReadonlyMap<string, string> | undefined> {
  return tools.once(`refs ${url}`, async () => {
    if (tools.isOffline) return undefined;
    const timeoutMs = Math.min(tools.options.timeout || Infinity, LISTING_TIMEOUT_MS);
    try {
      const args = ['ls-remote', '--', url];
      const { ok, stdout } = await remoteGit(scratchFolder(), args, { timeoutMs, asGroup: true });
      // The line of an annotated tag is followed by one for its commit, which replaces it.
      const lines = stdout.toString().matchAll(/^(\w+)\t([^\s^]+)/gm);
      return ok ? new Map(Array.from(lines, ([, commit = '', ref = '']) => [ref, commit])) : undefined;
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  });
}

export interface RemoteRevision {
  /** What to fetch: the full name of the ref if it is known, or else the revision as it was given. */
  readonly name: string;
  /** Absent if the repository has no such ref, or could not be asked. */
  readonly commit?: string;
  /** Whether the repository could not be asked. */
  readonly isUnknown?: boolean;
}

/** What a branch, a tag or a range of tags refers to now. */
export async function resolveRevision(
  tools: Toolbox,
  url: string,
  revision: string,
): Promise<RemoteRevision> {
  if (isCommit(revision)) return { name: revision, commit: revision };
  const refs = await listRefs(tools, url);
  if (!refs) return { name: revision, isUnknown: true };
  const tags = [...refs.keys()].flatMap((ref) => /^refs\/tags\/(.*)/.exec(ref)?.[1] ?? []);
  const short = refNameOf(revision, tags);
  const name = [short, `refs/heads/${short}`, `refs/tags/${short}`].find((ref) => refs.has(ref)) ?? revision;
  return { name, commit: refs.get(name) };
}

/** Makes the report say that a cached copy stands in for something that may have changed since. */
export function noteLastCopy(tools: Toolbox, what: string, url: string): void {
  const note = `${what} is read from the cache, because it could not be fetched from ${url}. It may have changed there since.`;
  tools.once(`note ${note}`, () =>
    tools.notes.push({ cluster: '', target: '', reason: withoutUrlCredentials(note) }),
  );
}
