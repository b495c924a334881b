import { unchecked, type Finding, type Location, type Unchecked } from '../../../core/finding';
import { isProject, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { STDIN } from '../manifests/read';
import { ApplicationLoader, isApplicationOrSet } from './application-loader';
import type { ApplicationNode } from './application-node';
import { ArgocdInstance, instancesOf } from './argocd-instance';
import { uncheckedFluxObject } from './flux';
import { isClusterSecret } from './resolved-source';
import { isJudgedKind, unusableFile, whyIncomplete, withBuiltFolders } from './root-files';
import type { Renderers, RootFiles, RootSet } from './root-set';
import { destinationSecrets } from './stand-ins';

/** Every Application that the roots of one revision lead to. Only the parents of other Applications are loaded. */
export interface ApplicationGraph {
  readonly loader: ApplicationLoader;
  /** The root files, after the folders among them have been built. */
  readonly files: RootFiles;
  readonly instances: readonly ArgocdInstance[];
  /** Objects of the root files that are in no cluster's model: patches, templates, and kinds that no rule judges alone. */
  readonly unmodelled: readonly Resource[];
  /** `findings` and `unchecked` are about the root files that no Application reads. */
  readonly findings: readonly Finding[];
  readonly unchecked: readonly Unchecked[];
  /** The unread root files that may be meant as roots but cannot be used. A change to such a file is not judged. */
  readonly unusableFiles: readonly UncheckedInput[];
}

/**
 * An Application whose file another Application reads is not a root. In a cycle, the Application that covers more
 * Applications is the root.
 */
function trueRoots(
  candidates: readonly ApplicationNode[],
  isReadBy: (reader: ApplicationNode, place: Location) => boolean,
): ApplicationNode[] {
  const covers = (reader: ApplicationNode, { key, resource }: ApplicationNode): boolean => {
    const place = resource.locate([]);
    return (
      (reader.uncheckedInputs.length === 0 && isReadBy(reader, place)) ||
      reader.children.some((child) => child.key === key && child.resource.locate([]).file === place.file)
    );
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

/** Follows the roots until every Application is known. */
export async function discoverApplications(loader: ApplicationLoader): Promise<ApplicationGraph> {
  const { rootSet } = loader;
  const { checkout } = rootSet.repositories;
  const files = await withBuiltFolders(loader);
  const declared = files.resources.map((resource) => ({ ...resource, hasUnseenOwner: true }));
  const usable = new Set<Resource>(
    declared.filter((resource) => isJudgedKind(resource) && !whyIncomplete(resource, rootSet)),
  );
  loader.clusterSecrets.push(...destinationSecrets(rootSet), ...declared.filter(isClusterSecret));
  const candidates: ApplicationNode[] = [];
  for (const resource of [...usable].filter(isApplicationOrSet)) candidates.push(await loader.add(resource));
  await loader.load(candidates, () => false);

  const isReadBy = (reader: ApplicationNode, { file }: Location): boolean =>
    file !== undefined && !reader.isSet && reader.reads(checkout.pathOf(file));
  const roots = trueRoots(candidates, isReadBy);
  const nodes = roots.flatMap((root) => root.all);
  const isReadByNone = (place: Location): boolean => !nodes.some((node) => isReadBy(node, place));
  const leftOver = declared.filter(
    (resource) =>
      !(isApplicationOrSet(resource) && usable.has(resource)) && isReadByNone(resource.locate([])),
  );

  // If Applications read this checkout, a file that none of them reads is not in the cluster. The exceptions are
  // projects, which people apply by hand, and files that the user has named.
  const readsCheckout = nodes.some(({ sources }) => sources.some(({ folder }) => folder !== undefined));
  const named = [STDIN, ...rootSet.paths.map(checkout.shown)];
  const isApplied = (resource: Resource): boolean =>
    !readsCheckout || isProject(resource) || named.includes(resource.locate([]).file ?? '');
  const isUnowned = (resource: Resource): boolean => usable.has(resource) && isApplied(resource);
  const notApplied = (resource: Resource): Unchecked =>
    unchecked(resource, whyIncomplete(resource, rootSet) ?? 'No Application syncs this file.');

  const unowned = leftOver.filter(isUnowned);
  const [first = new ArgocdInstance(loader), ...others] = instancesOf(loader, roots, unowned);
  first.uncheckedInputs.push(
    ...(files.uncheckedInputs ?? []),
    ...leftOver.flatMap((resource) => uncheckedFluxObject(resource, checkout)),
  );
  const findings = files.findings.filter(isReadByNone);
  const uncheckedFiles = files.unchecked.filter(isReadByNone);
  const unusable = [...findings, ...uncheckedFiles, ...leftOver.filter(isApplicationOrSet).map(notApplied)];
  return {
    loader,
    files,
    instances: [first, ...others],
    unmodelled: leftOver.filter(
      (resource) => !usable.has(resource) && (isApplied(resource) || isApplicationOrSet(resource)),
    ),
    findings,
    unchecked: [
      ...uncheckedFiles,
      ...leftOver.filter((resource) => isJudgedKind(resource) && !isUnowned(resource)).map(notApplied),
    ],
    unusableFiles: unusable.map((result) => unusableFile(result, checkout)),
  };
}

export async function loadApplications(
  rootSet: RootSet,
  renderers: Renderers,
  isWanted: (node: ApplicationNode) => boolean = () => true,
): Promise<ApplicationGraph> {
  const graph = await discoverApplications(new ApplicationLoader(rootSet, renderers));
  const roots = graph.instances.flatMap((instance) => instance.roots);
  await graph.loader.load(roots, isWanted);
  return graph;
}
