import { posix } from 'node:path';
import { fileSubject, finding, type Finding } from '../../core/finding';
import type { Repository } from '../load/config/repository';
import { SETTINGS_FILE } from '../load/config/settings';
import { askGit } from '../load/tree/git';
import { CHECK_RULES } from '../rules/tables/input';

const plain = (path = ''): string => posix.join('/', path, '/').slice(1, -1);

/** Holds `repo.path` against the place of `stowage.yaml` in the checkout. */
export async function repoPathFindings({ tree, settings }: Repository): Promise<Finding[]> {
  const [stated, real] = [
    plain(settings.repo.path),
    plain(await askGit(tree.root, ['rev-parse', '--show-prefix'])),
  ];
  if (stated === real) return [];
  const message = `Argo CD is told to sync ${posix.join(stated, 'dist')}, but Git has these files in ${posix.join(real, 'dist')}.`;
  const hint = `${real ? `Set repo.path to ${real}` : 'Remove repo.path'}, and run \`stowage synth\`.`;
  return [finding(CHECK_RULES['wrong-repo-path'], fileSubject(SETTINGS_FILE), { message, hint })];
}
