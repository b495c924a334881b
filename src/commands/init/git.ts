import type { RepoProps } from '../../../charts/props/settings';
import { hasUrlCredentials } from '../../../core/secrets';
import { scratchFolder } from '../../load/tree/cleanup';
import { askGit, objectId, tryGit } from '../../load/tree/git';
import type { RunResult } from '../../load/tree/process';

const NO_REPOSITORY = 128;

/** What Git knows about the repository that `folder` is in. Any field may be missing. */
export async function repoOf(folder: string): Promise<Partial<RepoProps>> {
  const ask = async (...args: string[]): Promise<string | undefined> =>
    (await askGit(folder, args).catch(() => undefined)) || undefined;
  const remotes = (await ask('remote'))?.split('\n') ?? [];
  const remote = remotes.includes('origin') ? 'origin' : remotes[0];
  const url = remote && (await ask('config', '--get', `remote.${remote}.url`));
  const defaultBranch =
    remote && (await ask('symbolic-ref', '--short', `refs/remotes/${remote}/HEAD`))?.slice(remote.length + 1);
  return {
    url: url && (url.startsWith('http') || hasUrlCredentials(url) ? url.replace(/\/\/[^/]*@/, '//') : url),
    revision: defaultBranch ?? (await ask('branch', '--show-current')),
    path: (await ask('rev-parse', '--show-prefix'))?.replace(/\/$/, ''),
  };
}

/** The npm spec of a checkout's commit, if its remote has that commit and nothing in it is edited. */
export async function gitSpecOf(checkout: string): Promise<string | undefined> {
  const { url, path } = await repoOf(checkout);
  if (!url?.startsWith('http') || path !== undefined) return undefined;
  const isEdited = await askGit(checkout, ['status', '--porcelain', '--untracked-files=no']);
  const isPushed = await askGit(checkout, ['branch', '--remotes', '--contains', 'HEAD']);
  return isPushed && !isEdited ? `git+${url}#${await objectId(checkout, 'HEAD')}` : undefined;
}

/** Outside a repository, as after `cdk8s init`, Git is given an empty one, so that it reads the folder's .gitignore. */
export async function isIgnored(folder: string, path: string): Promise<boolean> {
  const ask = (...args: string[]): Promise<RunResult | undefined> =>
    tryGit(folder, args).catch(() => undefined);
  const answer = await ask('check-ignore', '-q', path);
  if (answer?.code !== NO_REPOSITORY) return answer?.ok ?? false;
  const empty = scratchFolder();
  await ask('init', '-q', '--bare', empty);
  return (await ask('--git-dir', empty, '--work-tree', '.', 'check-ignore', '-q', path))?.ok ?? false;
}
