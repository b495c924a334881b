import type { Drivers } from '../../../charts/drivers';
import { sameData, withValue } from '../../../core/data';
import { matchesGlob } from '../../../core/glob';
import type { KubeObject } from '../../../core/kubernetes/object';
import { isClass, toResource, type Resource } from '../../../core/model/resource';
import type { Checkout } from '../../load/manifests/checkout';
import type { ReadManifests } from '../../load/manifests/read';
import { checkoutOf, follow, surroundingsOf } from '../../load/sources';
import type { ApplicationNode } from '../../load/sources/application-node';
import { ApplicationLoader } from '../../load/sources/application-loader';
import { mentions } from '../../load/sources/resolved-source';
import type { AdoptOptions } from './options';
import { isStorageChart, takeOut, type TakenOut } from './take-out';

/** Where following the input has found an object. */
export interface Origin {
  /** The Application or ApplicationSet that makes it today. For a driver that is taken out, its old Application. */
  readonly maker: ApplicationNode;
  readonly takenOut?: TakenOut;
}

/** The input, and the storage that its Applications and ApplicationSets lead to. */
export interface Discovery {
  readonly resources: readonly Resource[];
  readonly origins: ReadonlyMap<KubeObject, Origin>;
  readonly branches: readonly ApplicationNode[];
  readonly checkout: Checkout;
}

const CLASSES = /\bkind["']?\s*:\s*["']?(Storage|VolumeSnapshot)Class\b/;

/** With what `.argocd-source` files add to its sources. */
function asSynced({ resource, sources: resolved }: ApplicationNode): Resource {
  const sources = resolved
    .flatMap(({ releases = [] }) => releases)
    .filter(({ isInflated }) => !isInflated)
    .map(({ source }) => source);
  const object = sources.reduce((rest, { at, written }) => withValue(rest, at, written), resource.object);
  if (sameData(object, resource.object))
    return { ...resource, owner: undefined, generatedBy: undefined, renderedBy: undefined, cluster: '' };
  return toResource(object, { cluster: '', locate: resource.locate.bind(resource) });
}

export async function discover(
  read: ReadManifests,
  paths: readonly string[],
  cwd: string,
  options: AdoptOptions,
  drivers: Drivers,
): Promise<Discovery> {
  const checkout = checkoutOf(paths, cwd, read.resources, options);
  const { snapshot: tree } = checkout;
  const follower = new ApplicationLoader(
    tree,
    surroundingsOf(checkout, { timeout: 60_000, ...options, drivers, kubeVersion: undefined }),
  );
  const { instances, roots } = await follow(
    read,
    paths.map((path) => checkout.pathOf(path)),
    follower,
  );
  const withClasses = tree.paths.filter(
    (path) => /\.(ya?ml|json)$/.test(path) && mentions(tree, path, CLASSES),
  );
  await follower.grow(
    instances.flatMap((installation) => installation.roots),
    (branch) => withClasses.some((path) => branch.reads(path)),
  );

  const branches = instances.flatMap((installation) => installation.nodes);
  const origins = new Map<KubeObject, Origin>();
  let resources = [...roots.resources];
  // What Argo CD makes of a file takes the place of what the file says.
  const put = (found: Resource, origin: Origin | undefined, replaced = found): void => {
    const isSame = (resource: Resource): boolean =>
      resource.target === replaced.target && resource.locate([]).file === replaced.locate([]).file;
    const given = resources.find((resource) => isSame(resource) && sameData(resource.object, found.object));
    if (!given) resources = [...resources.filter((resource) => !isSame(resource)), found];
    if (origin) origins.set((given ?? found).object, origin);
  };
  for (const branch of branches.filter(({ isSet }) => !isSet)) {
    const { resource, parent, sources } = branch;
    const taken = takeOut(branch, tree, drivers);
    for (const takenOut of taken)
      put(
        takenOut.application,
        { maker: branch, takenOut },
        takenOut.leavesRest ? takenOut.application : resource,
      );
    if (taken.some(({ leavesRest }) => leavesRest))
      resources = resources.filter((one) => one.target !== resource.target);
    const isWanted =
      roots.resources.some(({ target }) => target === resource.target) ||
      options.only?.some((glob) => matchesGlob(glob, resource.name)) === true ||
      sources.some(({ releases = [] }) =>
        releases.some((release) => !release.isInflated && isStorageChart(release.knownChart ?? '', drivers)),
      );
    if (taken.length === 0 && isWanted) put(asSynced(branch), parent && { maker: parent });
    for (const one of branch.resources.filter((object) => isClass(object) && !object.renderedBy))
      put({ ...one, owner: undefined, cluster: '' }, { maker: branch });
  }
  return { resources, origins, branches, checkout };
}
