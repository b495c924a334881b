import { existsSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { groupBy, valueAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isApplication } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import type { ApplicationNode } from '../../load/sources/application-node';
import { rootFilesOf, type ApplicationGraph } from '../../load/sources/discovery';
import { createRenderers } from '../../load/sources/rendering';
import { scopeOf } from '../../review/scope';
import { loadWorkingTree } from '../../review/working-tree';

/* What `init` needs to know of the Applications that a repository has already. */

const FLAGS = { offline: true, timeout: 60_000 };

/** Follows the roots that `check` would take, or else the given ones, without the network. */
export async function applicationsIn(
  folder: string,
  roots: readonly string[] = [],
): Promise<ApplicationGraph | undefined> {
  if (!existsSync(folder) || readdirSync(folder).every((name) => name.startsWith('.'))) return undefined;
  try {
    const scope = { ...(await scopeOf(roots, folder, FLAGS)), generated: undefined };
    if (scope.cwd !== folder) return roots.length > 0 ? undefined : await applicationsIn(folder, ['.']);
    const { handWritten } = await loadWorkingTree(scope, FLAGS, createRenderers(FLAGS), () => false);
    return handWritten && rootFilesOf(handWritten).length > 0 ? handWritten : undefined;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function commonFolder([first, ...others]: readonly [string, ...string[]]): string {
  let folder = posix.dirname(first);
  while (folder !== '.' && !others.every((path) => path.startsWith(`${folder}/`)))
    folder = posix.dirname(folder);
  return folder;
}

/** The value for `roots`. Several roots are named by their folder, so that the next one there is reviewed too. */
export function rootsOf(graph: ApplicationGraph): string[] {
  const built = graph.instances.flatMap(({ roots }) => roots.map(({ resource }) => resource.builtFrom));
  const groups = groupBy(rootFilesOf(graph), (file) => (file.includes('/') ? file.split('/')[0] : '.'));
  const roots = [...groups.values()].map((files) =>
    files.length > 1 || built.includes(files[0]) ? commonFolder(files) : files[0],
  );
  return roots.includes('.') ? ['.'] : roots.sort();
}

const hasPlugin = ({ resource }: ApplicationNode): boolean =>
  isApplication(resource) && resource.sources.some(({ written }) => valueAt(written, 'plugin') !== undefined);

/**
 * Argo CD passes over a YAML file that is no manifest, but fails on such a JSON file. A Git generator makes an
 * Application of any file that it matches, and a plugin does with a file what it likes.
 */
function isUpsetBy(node: ApplicationNode, path: string): boolean {
  if (node.isSet) return node.reads(path);
  return path.endsWith('.json')
    ? node.sources.some((source) => source.type === 'directory' && source.reads(path))
    : node.reads(path) && hasPlugin(node);
}

/** Says which Applications would read the files that were just created. Their paths are from the graph's folder. */
export function readersOf(graph: ApplicationGraph | undefined, created: readonly string[]): string[] {
  if (!graph) return [];
  const { checkout } = graph.loader.rootSet.repositories;
  return graph.instances
    .flatMap(({ nodes }) => nodes)
    .flatMap((node) => {
      const read = created.filter((file) => isUpsetBy(node, checkout.pathOf(file) ?? file));
      if (read.length === 0) return [];
      const risk = node.isSet ? 'make an Application of it' : 'fail to sync';
      return `Before you commit, keep ${node.resource.target} from reading ${listed(read)}, or it may ${risk}.`;
    });
}
