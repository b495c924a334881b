import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const FORGES = ['github', 'gitlab', 'forgejo'] as const;
export type Forge = (typeof FORGES)[number];

export const GITLAB_FILE = '.gitlab-ci.yml';

const HOSTS: Record<Forge, RegExp> = {
  github: /github|\.ghe\.com$/,
  gitlab: /gitlab/,
  forgejo: /forgejo|codeberg|gitea/,
};

/** A repository that has one of these is on that forge. Forgejo also reads .github/, so GitHub comes last. */
const OWN_FILES: readonly (readonly [string, Forge])[] = [
  [GITLAB_FILE, 'gitlab'],
  ['.forgejo', 'forgejo'],
  ['.gitea', 'forgejo'],
  ['.github', 'github'],
];

const hostOf = (url = ''): string => /^(?:\w+:\/\/)?(?:[^@/]*@)?([^:/]*)/.exec(url.toLowerCase())?.[1] ?? '';

/** The forge that the remote's host names, or else the one whose files are at the top of the repository. */
export function forgeOf(remote: string | undefined, top: string): Forge | undefined {
  return (
    FORGES.find((forge) => HOSTS[forge].test(hostOf(remote))) ??
    OWN_FILES.find(([file]) => existsSync(join(top, file)))?.[1]
  );
}

/** Forgejo reads only the first of these folders that exists, so a new one would turn off the workflows of another. */
export function forgejoFolder(remote: string | undefined, top: string): string {
  const folders = ['.forgejo/workflows', '.gitea/workflows', '.github/workflows'];
  const usual = hostOf(remote).includes('gitea') ? '.gitea/workflows' : '.forgejo/workflows';
  return folders.find((folder) => existsSync(join(top, folder))) ?? usual;
}
