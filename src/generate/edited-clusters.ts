import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { ChangedFile } from '../../core/model/unchecked-input';
import type { Repository } from '../load/config/repository';
import { tryGit } from '../load/tree/git';
import type { Base } from './base';
import { clusterOf, DIST } from './files';

/** Whether a file of the input may name one of these, as a layer or for its values. */
async function areNamed(files: readonly string[], root: string): Promise<boolean> {
  const patterns = files.flatMap((file) => ['-e', posix.basename(file)]);
  const { code } = await tryGit(root, [
    'grep',
    '-qIF',
    '--untracked',
    ...patterns,
    '--',
    `:!${DIST}`,
    ':!*.md',
  ]);
  return code !== 1;
}

const MAX_EDITED = 200;

/**
 * The clusters that a change can reach, if it has only their own files and their folders of `dist/`. Then no other has to
 * be generated. Undefined when it may reach any.
 */
export async function editedClusters(
  { tree, settings, clusters }: Repository,
  base: Base,
  edits: readonly ChangedFile[],
): Promise<string[] | undefined> {
  const byFile = new Map(clusters.map(({ name, file }) => [file, name]));
  const known = new Set([...byFile.values(), ...base.clusters]);
  const paths = edits
    .map(({ path }) => posix.relative(`/${base.tree.folder}`, `/${path}`))
    .filter((path) => !path.endsWith('.md'));
  const names = new Set(
    paths.map((path) =>
      path.startsWith(`${DIST}/`) ? clusterOf(path.slice(DIST.length + 1)) : byFile.get(path),
    ),
  );
  const edited = [...names].filter((name): name is string => name !== undefined && known.has(name));
  if (
    settings.entry !== undefined ||
    edited.length === 0 ||
    edited.length < names.size ||
    edited.length > MAX_EDITED
  )
    return undefined;
  const inputs = paths.filter((path) => byFile.has(path));
  const hasLinks = clusters.some(({ file }) => lstatSync(join(tree.root, file)).isSymbolicLink());
  return hasLinks || (inputs.length > 0 && (await areNamed(inputs, tree.root))) ? undefined : edited;
}
