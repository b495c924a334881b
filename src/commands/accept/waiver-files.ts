import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { cached, type Path } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { extendedLayers, listClusterFiles } from '../../load/config/cluster-files';
import { loadSettings, SETTINGS_FILE } from '../../load/config/settings';
import { findUp, isInside, readText, toPosix } from '../../load/tree/files';
import { WorkingTree } from '../../load/tree/working-tree';
import { follow, type Node } from '../../load/yaml/nodes';
import { parseMap } from '../../load/yaml/parse';

/** The stowage.yaml that a review of these paths reads. Without one, it belongs at the top of the checkout. */
export function settingsFile(root: string, paths: readonly string[]): string {
  const start = resolve(root, paths[0] ?? '.');
  const top = findUp(start, '.git') ?? root;
  const nearest = findUp(start, SETTINGS_FILE);
  const folder = nearest !== undefined && (isInside(top, nearest) || nearest === root) ? nearest : top;
  return toPosix(relative(root, join(folder, SETTINGS_FILE)));
}

/** The file of each cluster that no other cluster reads, through a link or as a layer. */
export function unsharedClusterFiles(root: string): Map<string, string> {
  const { settings } = loadSettings(new WorkingTree(root));
  const tree = new WorkingTree(root).inMonorepo(settings?.repo.path);
  const clusters = settings?.entry === undefined ? listClusterFiles(tree) : [];
  const links = clusters.filter(({ file }) => lstatSync(join(root, file)).isSymbolicLink());
  const layers = clusters.flatMap((cluster) => {
    try {
      return extendedLayers(cluster.read(), tree, []);
    } catch {
      // With --cluster, the review has not required the other files to be readable.
      return [];
    }
  });
  const real = (file: string): string =>
    existsSync(join(root, file)) ? realpathSync(join(root, file)) : file;
  const shared = new Set([...links, ...layers].map(({ file }) => real(file)));
  return new Map(
    clusters.filter(({ file }) => !shared.has(real(file))).map(({ name, file }) => [name, file]),
  );
}

/** Finds where a waiver is in its file. One that is written in TypeScript has no such path. */
export function waiverFinder(
  root: string,
): (waiver: NonNullable<Finding['outdatedWaiver']>) => Path | undefined {
  const documents = new Map<string, Node>();
  return ({ file = '', rule, target, change, cluster }) => {
    if (!file || /\.[cm]?[jt]sx?$/.test(file)) return undefined;
    const document = cached(documents, file, () => parseMap(readText(resolve(root, file))));
    const isWaiver = (item: Node): boolean => {
      const text = (key: string): string | undefined => {
        const { node } = follow(item, [key]);
        return node.kind === 'scalar' ? node.text : undefined;
      };
      return (
        text('change') === change &&
        text('rule') === rule &&
        text('target') === target &&
        (text('cluster') ?? cluster) === cluster
      );
    };
    for (const path of [['allow'], ['defaults', 'allow']]) {
      const { node } = follow(document, path);
      const index = node.kind === 'list' ? node.items.findIndex(isWaiver) : -1;
      if (index >= 0) return [...path, index];
    }
    return undefined;
  };
}
