import type { Drivers } from '../../../charts/drivers';
import { isApplication, type Resource } from '../../../core/model/resource';
import type { Checkout } from '../../load/manifests/checkout';
import { checkoutOf, follow, surroundingsOf } from '../../load/sources';
import { ApplicationLoader } from '../../load/sources/application-loader';
import type { ApplicationNode } from '../../load/sources/application-node';
import { mentions } from '../../load/sources/resolved-source';
import { readRoots, type Roots } from '../../load/sources/roots';
import type { AdoptOptions } from './options';

/** What the paths hold, and every Application and ApplicationSet that they lead to. */
export interface LoadedInput extends Roots {
  readonly nodes: readonly ApplicationNode[];
  readonly checkout: Checkout;
}

const CLASS_KINDS = /\bkind["']?\s*:\s*["']?(Storage|VolumeSnapshot)Class\b/;

/** Equal for a manifest and for the object that Argo CD makes of it. */
export const manifestKey = (resource: Resource): string => `${resource.target} ${resource.locate([]).file}`;

/** Follows the paths, and loads the Applications that read a file with a class. */
export async function loadInput(
  paths: string[],
  cwd: string,
  options: AdoptOptions,
  drivers: Drivers,
): Promise<LoadedInput> {
  // The templates of charts are read too, so that adopt can report them without Helm.
  const files = await readRoots(paths, cwd, { ignores: () => false });
  const checkout = checkoutOf(paths, cwd, files.resources, options);
  const tree = checkout.snapshot;
  const loader = new ApplicationLoader(
    tree,
    surroundingsOf(checkout, { timeout: 60_000, ...options, drivers }),
  );
  const pathsInTree = paths.map((path) => checkout.pathOf(path));
  const { instances, roots } = await follow(files, pathsInTree, loader);
  const classFiles = tree.paths.filter(
    (path) => /\.(ya?ml|json)$/.test(path) && mentions(tree, path, CLASS_KINDS),
  );
  await loader.grow(
    instances.flatMap((instance) => instance.roots),
    (node) => classFiles.some((path) => node.reads(path)),
  );
  const nodes = instances.flatMap((instance) => instance.nodes);
  // The graph leaves out an Application that is a template or a second copy, but adopt has to report it.
  const followed = new Set(nodes.map(({ resource }) => manifestKey(resource)));
  for (const application of roots.resources.filter(isApplication))
    if (!followed.has(manifestKey(application))) nodes.push(await loader.add(application));
  return { ...files, resources: roots.resources, nodes, checkout };
}
