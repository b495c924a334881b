import type { ClusterFacts } from '../../../core/model/facts';
import { isApplication } from '../../../core/model/resource';
import { ClusterRenderer } from '../helm/cluster-renderer';
import { Kustomizer } from '../kustomize/kustomizer';
import { Checkout, pathsReadThrough, topOf, type CheckoutUrls } from '../manifests/checkout';
import { ApplicationLoader } from './application-loader';
import { discoverApplications, type ApplicationGraph } from './discovery';
import { Repositories } from './repositories';
import type { Renderers } from './resolved-source';
import type { RootFiles, RootSet } from './root-set';

export function createRenderers(...options: ConstructorParameters<typeof ClusterRenderer>): Renderers {
  const helm = new ClusterRenderer(...options);
  return { helm, kustomize: new Kustomizer(helm.tools, helm.store) };
}

/** The roots that the user has named in the working tree. `files` are what was read from `paths`, which start at `cwd`. */
export function workingTreeRoots(
  files: RootFiles,
  {
    paths,
    cwd,
    facts,
    ...urls
  }: CheckoutUrls & { paths: readonly string[]; cwd: string; facts: ClusterFacts },
  { helm }: Renderers,
): RootSet {
  const sourcePaths = files.resources
    .filter(isApplication)
    .flatMap(({ sources }) => sources.flatMap((source) => pathsReadThrough(source, sources)));
  const checkout = new Checkout(topOf(paths, cwd, sourcePaths), cwd, urls);
  return {
    files,
    paths: paths.map((path) => checkout.pathOf(path)),
    facts,
    isComplete: false,
    repositories: new Repositories(checkout, helm.tools),
    tree: () => checkout.snapshot,
  };
}

/** Finds every Application below the roots, and loads those that are wanted. */
export async function loadApplications(
  rootSet: RootSet,
  renderers: Renderers,
  isWanted: Parameters<ApplicationLoader['load']>[1] = () => true,
): Promise<ApplicationGraph> {
  const graph = await discoverApplications(new ApplicationLoader(rootSet, renderers));
  await graph.loader.load(
    graph.instances.flatMap(({ roots }) => roots),
    isWanted,
  );
  return graph;
}
