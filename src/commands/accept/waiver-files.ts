import { lstatSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import { extendedLayers, listClusterFiles } from '../../load/config/cluster';
import { loadSettings, SETTINGS_FILE } from '../../load/config/settings';
import { findUp, toPosix } from '../../load/tree/files';
import { WorkingTree } from '../../load/tree/working-tree';
import { settingsFolderFor, type Scope } from '../../review/scope';

/** The stowage.yaml that the review reads. If the file does not exist, it belongs at the top of the checkout. */
export function settingsFileOf({ cwd, paths, generated, hasAllRoots }: Scope): string {
  if (generated || hasAllRoots) return SETTINGS_FILE;
  const folder = settingsFolderFor(paths, cwd) ?? findUp(resolve(cwd, paths[0] ?? '.'), '.git') ?? cwd;
  return toPosix(relative(cwd, join(folder, SETTINGS_FILE)));
}

/** The file of each cluster, unless another cluster reads it too, through a link or as a layer. */
export function unsharedClusterFiles({ cwd, generated }: Scope): Map<string, string> {
  const { settings } = loadSettings(new WorkingTree(cwd));
  const tree = new WorkingTree(cwd).inMonorepo(settings?.repo.path);
  const files = new Map<string, [cluster: string, file: string]>();
  const shared: string[] = [];
  for (const cluster of generated && !settings?.entry ? listClusterFiles(tree) : []) {
    const { name, file } = cluster;
    try {
      if (lstatSync(join(cwd, file)).isSymbolicLink()) shared.push(tree.resolve(file));
      else files.set(tree.resolve(file), [name, file]);
      shared.push(...extendedLayers(cluster.read(), tree, []).map((layer) => tree.resolve(layer.file)));
    } catch (error) {
      // A cluster that the review has left out may be unreadable.
      if (!(error instanceof InputError)) throw error;
    }
  }
  for (const path of shared) files.delete(path);
  return new Map(files.values());
}
