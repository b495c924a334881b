import type { Drivers } from '../../../charts/drivers';
import { isApplication, type Resource } from '../../../core/model/resource';
import { factsOfRoots } from '../../load/config/facts';
import type { Checkout } from '../../load/manifests/checkout';
import { readManifests, type ManifestFiles } from '../../load/manifests/read';
import type { ApplicationNode } from '../../load/sources/application-node';
import { loadApplications } from '../../load/sources/discovery';
import { createRenderers, nodesOf } from '../../load/sources/rendering';
import { mentions } from '../../load/sources/resolved-source';
import { workingTreeRoots } from '../../load/sources/root-set';
import type { AdoptOptions } from './options';

/** What the paths hold, and every Application and ApplicationSet that they lead to. */
export interface LoadedInput extends Omit<ManifestFiles, 'resources'> {
  readonly resources: readonly Resource[];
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
  const files = await readManifests(paths, cwd);
  const renderers = createRenderers({ timeout: 60_000, ...options });
  const facts = factsOfRoots({}, options, drivers);
  const rootSet = workingTreeRoots(files, { paths, cwd, facts, repoUrl: options.repoUrl }, renderers);
  const tree = rootSet.tree();
  const classFiles = tree.paths.filter(
    (path) => /\.(ya?ml|json)$/.test(path) && mentions(tree, path, CLASS_KINDS),
  );
  const graph = await loadApplications(rootSet, renderers, (node) =>
    classFiles.some((path) => node.reads(path)),
  );
  const nodes = nodesOf([graph]);
  const { resources } = graph.files;
  // The graph leaves out an Application that is a template or a second copy, but adopt has to report it.
  const followed = new Set(nodes.map(({ resource }) => manifestKey(resource)));
  for (const application of resources.filter(isApplication))
    if (!followed.has(manifestKey(application))) nodes.push(await graph.loader.add(application));
  return { ...files, resources, nodes, checkout: rootSet.repositories.checkout };
}
