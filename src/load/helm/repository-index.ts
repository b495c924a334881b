import { join } from 'node:path';
import { mapsAt, textAt } from '../../../core/data';
import { withoutTrailingSlash } from '../../../core/text';
import { scratchFolder } from '../tree/cleanup';
import { runWithRetries } from './retry';
import type { Toolbox } from './toolbox';

/** A Helm repository whose index has been asked for. */
export interface RepositoryIndex {
  readonly name: string;
  /** The flags with which Helm finds the repository under that name, and its index. */
  readonly flags: readonly string[];
  readonly ok: boolean;
  readonly stderr: string;
}

/** The name under which the user has added a repository. Helm then has its credentials and certificates. */
async function addedName(tools: Toolbox, url: string): Promise<string | undefined> {
  const listed = await tools.once('helm-repositories', () => tools.helm(['repo', 'list', '--output=json']));
  const entries = mapsAt(listed.ok ? JSON.parse(listed.stdout.toString()) : [], []);
  const added = entries.find((entry) => withoutTrailingSlash(textAt(entry, 'url') ?? '') === url);
  return textAt(added, 'name');
}

/** Fetches the index of a repository once in a run. The user's own settings and cache of Helm are not changed. */
export function indexOf(tools: Toolbox, repo: string): Promise<RepositoryIndex> {
  const url = withoutTrailingSlash(repo);
  return tools.once(`index ${url}`, async () => {
    const added = await addedName(tools, url);
    const name = added ?? 'its';
    const flags = [`--repository-cache=${scratchFolder()}`];
    if (added === undefined) {
      const settings = JSON.stringify({ repositories: [{ name, url }] });
      const folder = scratchFolder([['repositories.yaml', settings]]);
      flags.push(`--repository-config=${join(folder, 'repositories.yaml')}`);
    }
    return runWithRetries(async () => {
      const { ok, stdout, stderr } = await tools.helm(['repo', 'update', ...flags, '--', name]);
      // Helm prints the cause among its progress, and some versions then exit with 0.
      const cause = /Unable to get an update.*\n(.*)/.exec(stdout.toString())?.[1]?.trim();
      return { name, flags, ok: ok && cause === undefined, stderr: cause ?? stderr };
    });
  });
}
