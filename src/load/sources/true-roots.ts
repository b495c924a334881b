import { syncOptionsOf } from '../../../core/argocd/names';
import { groupBy, sameData } from '../../../core/data';
import { isApplication, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import type { Checkout } from '../manifests/checkout';
import type { ApplicationNode } from './application-node';
import type { RootSet } from './root-set';

/** The file that deploys a root object, from the top of the checkout: the kustomization or chart that builds it, or its own file. */
export function originOf(resource: Resource, checkout: Checkout): string | undefined {
  const file = resource.builtFrom ?? resource.locate([]).file;
  return file === undefined ? undefined : checkout.pathOf(file);
}

/**
 * An Application that another Application syncs is not a root. In a cycle, the Application that covers more
 * Applications is the root.
 */
export function trueRoots(candidates: readonly ApplicationNode[], checkout: Checkout): ApplicationNode[] {
  const placesOf = once(({ resource }: ApplicationNode) => ({
    origin: originOf(resource, checkout),
    file: resource.locate([]).file,
  }));
  const covers = (reader: ApplicationNode, candidate: ApplicationNode): boolean => {
    const { origin, file } = placesOf(candidate);
    const { target, builtFrom, object } = candidate.resource;
    // Two overlays may build different Applications from one file.
    const isCopy = (child: ApplicationNode): boolean =>
      child.resource.target === target &&
      (builtFrom === undefined
        ? placesOf(child).file === file
        : sameData(child.resource.object.spec, object.spec));
    const isRead =
      origin !== undefined && !reader.isSet && reader.uncheckedSources.length === 0 && reader.reads(origin);
    return isRead || reader.children.some(isCopy);
  };
  const coverage = candidates.map((root) => {
    const readers = root.all;
    const others = candidates.filter(
      (other) => other !== root && readers.some((node) => covers(node, other)),
    );
    return { root, others, directly: others.filter((other) => covers(root, other)).length };
  });
  coverage.sort((a, b) => b.others.length - a.others.length || b.directly - a.directly);
  const covered = new Set<ApplicationNode>();
  for (const { root, others } of coverage)
    if (!covered.has(root)) for (const other of others) covered.add(other);
  return candidates.filter((candidate) => !covered.has(candidate));
}

/** Whether a root that synced its own file no longer does. It then prunes itself, and everything below goes with it. */
function prunesItself(
  { resource: former }: ApplicationNode,
  { resource, uncheckedSources }: ApplicationNode,
): boolean {
  if (!former.syncsItself || resource.syncsItself || uncheckedSources.length > 0) return false;
  const isGuarded = syncOptionsOf(former.object).includes('Prune=false');
  return isApplication(former) && former.cascades && former.automated?.prune === true && !isGuarded;
}

/**
 * An Application that its parent stops syncing would look like a new root, as long as its file lies below a root folder.
 * Returns a test for such a root. `before` are all Applications of the base, and `roots` those of the working tree.
 */
export function releasedSince(
  before: readonly ApplicationNode[],
  roots: readonly ApplicationNode[],
  { tree, repositories: { checkout } }: RootSet,
): (root: ApplicationNode) => boolean {
  const formerByKey = groupBy(before, ({ key }) => key);
  const currentByKey = groupBy(
    roots.flatMap((root) => root.all),
    ({ key }) => key,
  );
  // A file that is still there and gives no root is broken, and its Application may well go on running.
  const isDeleted = ({ resource }: ApplicationNode): boolean => {
    const file = originOf(resource, checkout) ?? '';
    const isGone = !tree().has(file) || roots.some((root) => originOf(root.resource, checkout) === file);
    return isGone && isApplication(resource) && resource.cascades;
  };
  const isReleased = (former: ApplicationNode, root: ApplicationNode): boolean => {
    const parents = former.lineage.slice(1);
    const top = parents.at(-1);
    if (!top) return prunesItself(former, root);
    // A parent that cannot be read may still sync its children.
    const areRead = parents
      .flatMap(({ key }) => currentByKey.get(key) ?? [])
      .every(({ uncheckedSources }) => uncheckedSources.length === 0);
    return areRead && (currentByKey.has(top.key) || isDeleted(top));
  };
  return (root) => formerByKey.get(root.key)?.every((former) => isReleased(former, root)) ?? false;
}
