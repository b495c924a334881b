import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ClusterFacts } from '../../../core/model/facts';
import { isApplication, type Resource } from '../../../core/model/resource';
import { ClusterRenderer } from '../helm/cluster-renderer';
import { Kustomizer } from '../kustomize/kustomizer';
import { Checkout, pathsReadThrough, topOf } from '../manifests/checkout';
import { STDIN } from '../manifests/read';
import { ApplicationLoader } from './application-loader';
import { discoverApplications, type ApplicationGraph } from './discovery';
import { Repositories } from './repositories';
import type { Renderers } from './resolved-source';
import type { RootFiles, RootSet } from './root-set';

/** The URLs by which Applications may name the checkout. */
export interface CheckoutUrls {
  /** From `--repo-url`. They replace the Git remotes. */
  readonly repoUrl?: readonly string[];
  /** From `repo.url`. It counts beside the Git remotes. */
  readonly ownUrl?: string;
}

export function createRenderers(...options: ConstructorParameters<typeof ClusterRenderer>): Renderers {
  const helm = new ClusterRenderer(...options);
  return { helm, kustomize: new Kustomizer(helm.tools, helm.store) };
}

/** The checkout that the first of the paths lies in. Without Git, the paths that `resources` name tell its top. */
export function checkoutOf(
  paths: readonly string[],
  cwd: string,
  { repoUrl, ownUrl }: CheckoutUrls,
  resources: readonly Resource[] = [],
): Checkout {
  const first = resolve(cwd, paths.find((path) => path !== STDIN) ?? '.');
  const start = statSync(first, { throwIfNoEntry: false })?.isDirectory() ? first : dirname(first);
  const named = resources
    .filter(isApplication)
    .flatMap(({ sources }) => sources.flatMap((source) => pathsReadThrough(source, sources)));
  return new Checkout(topOf(start, cwd, named), cwd, repoUrl, ownUrl);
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
  const checkout = checkoutOf(paths, cwd, urls, files.resources);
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
