import type { RepoProps } from '../../../charts/props/settings';
import { hasUrlCredentials } from '../../../core/secrets';
import { askGit, tryGit } from '../../load/tree/git';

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

export async function isIgnored(folder: string, path: string): Promise<boolean> {
  return (await tryGit(folder, ['check-ignore', '-q', path]).catch(() => undefined))?.ok ?? false;
}
