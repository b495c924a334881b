import { dirname, resolve } from 'node:path';
import { statSync } from 'node:fs';
import type { Drivers } from '../../../charts/drivers';
import { clusterFacts } from '../../../charts/plan/facts';
import type { DistributionName } from '../../../charts/props/distributions';
import { isApplication, type Resource } from '../../../core/model/resource';
import { ClusterRenderer } from '../helm/cluster-renderer';
import type { HelmOptions } from '../helm/toolbox';
import { Kustomizer } from '../kustomize/kustomizer';
import { Checkout, pathsReadThrough, topOf } from '../manifests/checkout';
import { STDIN } from '../manifests/read';
import { ApplicationLoader, type Surroundings } from './application-loader';
import { discoverApplications, type ApplicationGraph } from './discovery';
import { Repositories } from './repositories';
import { buildRoots, readRoots, type Roots } from './roots';

/** The flags of every command that follows somebody's Applications. */
export interface SourceOptions extends HelmOptions {
  readonly repoUrl?: readonly string[];
  /** `repo.url`, which names the checkout beside its remotes. */
  readonly ownUrl?: string;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly distribution?: DistributionName;
  readonly kubeletDir?: string;
  readonly argocdVersion?: string;
  /** The default is the built-in ones. */
  readonly drivers?: Drivers;
}

/** One revision of a repository, with every Application known and only some of them loaded. */
export interface Followed extends ApplicationGraph {
  readonly follower: ApplicationLoader;
  readonly roots: Roots;
}

/** The checkout that the first of the paths lies in. */
export function checkoutOf(
  paths: readonly string[],
  cwd: string,
  resources: readonly Resource[],
  { repoUrl, ownUrl }: Partial<SourceOptions>,
): Checkout {
  const first = resolve(cwd, paths.find((path) => path !== STDIN) ?? '.');
  const start = statSync(first, { throwIfNoEntry: false })?.isDirectory() ? first : dirname(first);
  const named = resources
    .filter(isApplication)
    .flatMap(({ sources }) => sources.flatMap((source) => pathsReadThrough(source, sources)));
  return new Checkout(topOf(start, cwd, named), cwd, repoUrl, ownUrl);
}

export function surroundingsOf(checkout: Checkout, options: SourceOptions): Surroundings {
  const { kubeVersion: kubernetes, apiVersions, distribution, kubeletDir, argocdVersion } = options;
  const argocd = argocdVersion === undefined ? undefined : { version: argocdVersion };
  const known = clusterFacts(
    '',
    { kubernetes, apiVersions, distribution, kubeletDir, argocd },
    options.drivers,
  );
  const renderer = new ClusterRenderer(options);
  return {
    repositories: new Repositories(checkout, renderer.tools),
    facts: { ...known, kubeletDir: (distribution ?? kubeletDir) ? known.kubeletDir : '' },
    renderer,
    kustomizer: new Kustomizer(renderer.tools, renderer.store),
  };
}

/** `paths` are those that were read, from the top of the follower's tree. */
export async function follow(
  read: Roots,
  paths: readonly string[],
  follower: ApplicationLoader,
): Promise<Followed> {
  const roots = await buildRoots(read, paths, follower.tree, follower.surroundings);
  const named = [STDIN, ...paths.map(follower.surroundings.repositories.checkout.shown)];
  return { ...(await discoverApplications(roots, follower, named)), follower, roots };
}

/** Follows the paths through the working tree, and loads every Application. */
export async function followAll(
  paths: readonly string[],
  cwd: string,
  options: SourceOptions,
): Promise<Followed> {
  const read = await readRoots(paths, cwd);
  const checkout = checkoutOf(paths, cwd, read.resources, options);
  const followed = await follow(
    read,
    paths.map((path) => checkout.pathOf(path)),
    new ApplicationLoader(checkout.snapshot, surroundingsOf(checkout, options)),
  );
  await followed.follower.grow(
    followed.instances.flatMap(({ roots }) => roots),
    () => true,
  );
  return followed;
}
