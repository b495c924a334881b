import { unique } from '../../../core/data';
import { unchecked, type Finding, type Location, type Unchecked } from '../../../core/finding';
import { isProject, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { STDIN } from '../manifests/read';
import { ApplicationLoader, isApplicationOrSet } from './application-loader';
import type { ApplicationNode } from './application-node';
import { ArgocdInstance, instancesOf } from './argocd-instance';
import { readSettings } from './argocd-settings';
import { uncheckedFluxObject } from './flux';
import { Kustomizations } from './kustomizations';
import { isClusterSecret } from './resolved-source';
import { buildRoots, withBuilds, type RootBuild } from './root-builds';
import { isJudgedKind, unusableFile, whyIncomplete } from './root-files';
import type { Renderers, RootFiles, RootSet } from './root-set';
import { destinationSecrets } from './stand-ins';
import { originOf, releasedSince, trueRoots } from './true-roots';

/** Every Application that the roots of one revision lead to. Only the parents of other Applications are loaded. */
export interface ApplicationGraph {
  readonly loader: ApplicationLoader;
  /** The root files, after the folders among them have been built. */
  readonly files: RootFiles;
  /** The kustomizations and charts among the roots that no Application reads. */
  readonly builds: readonly RootBuild[];
  readonly kustomizations: Kustomizations;
  /** The Applications that lie among the roots, and that the kustomization of their folder or their former parent leaves out. */
  readonly retired: readonly ApplicationNode[];
  readonly instances: readonly ArgocdInstance[];
  /** Objects of the root files that are in no cluster's model: patches, templates, and kinds that no rule judges alone. */
  readonly unmodelled: readonly Resource[];
  /** `findings` and `unchecked` are about the root files that no Application reads. */
  readonly findings: readonly Finding[];
  readonly unchecked: readonly Unchecked[];
  /** The unread root files that may be meant as roots but cannot be used. A change to such a file is not judged. */
  readonly unusableFiles: readonly UncheckedInput[];
}

const UNLISTED =
  'The kustomization of its folder does not list it, so it counts as not deployed. If you apply it by hand, name its file as a root.';

const RELEASED =
  'The Application that synced it no longer does, so it counts as removed, although its file is still there.';

/** Follows the roots until every Application is known. `base` is the graph at the base of a change. */
export async function discoverApplications(
  loader: ApplicationLoader,
  base?: ApplicationGraph,
): Promise<ApplicationGraph> {
  const { rootSet } = loader;
  const { checkout } = rootSet.repositories;
  const allBuilds = await buildRoots(loader);
  const files = withBuilds(rootSet.files, allBuilds, checkout);
  const declared = files.resources.map((resource) => ({ ...resource, hasUnseenOwner: true }));
  const usable = new Set<Resource>(
    declared.filter((resource) => isJudgedKind(resource) && !whyIncomplete(resource, rootSet)),
  );
  loader.clusterSecrets.push(...destinationSecrets(rootSet), ...declared.filter(isClusterSecret));
  const candidates: ApplicationNode[] = [];
  for (const resource of [...usable].filter(isApplicationOrSet)) candidates.push(await loader.add(resource));
  await loader.load(candidates, () => false);

  const uncovered = trueRoots(candidates, checkout);
  const kustomizations = new Kustomizations(
    uncovered.flatMap((root) => root.all),
    allBuilds,
    rootSet,
  );
  const isDropped = (path?: string): boolean =>
    path !== undefined && kustomizations.haveDropped(path, base?.kustomizations);
  const isUnlisted = (path?: string): boolean =>
    path !== undefined && (isDropped(path) || kustomizations.leaveOut(path));
  // An app of apps often lies beside the kustomization that installs Argo CD, and is applied by hand.
  const isRetired = ({ resource, isSet, children }: ApplicationNode): boolean =>
    (!isSet && children.length > 0 ? isDropped : isUnlisted)(originOf(resource, checkout));
  const isReleased = releasedSince(base?.instances.flatMap(({ nodes }) => nodes) ?? [], uncovered, rootSet);
  const retired = uncovered.filter((root) => isRetired(root) || isReleased(root));
  const roots = uncovered.filter((root) => !retired.includes(root));

  const readers = uncovered.flatMap((root) => root.all).filter(({ isSet }) => !isSet);
  const isLeftOver = (path?: string): boolean =>
    path === undefined || !(readers.some((node) => node.reads(path)) || isUnlisted(path));
  const isInLeftOverFile = ({ file }: Location): boolean => isLeftOver(file && checkout.pathOf(file));
  const leftOver = declared.filter(
    (resource) =>
      !(isApplicationOrSet(resource) && usable.has(resource)) &&
      isLeftOver(originOf(resource, checkout)) &&
      (resource.builtFrom === undefined || isInLeftOverFile(resource.locate([]))),
  );
  const builds = allBuilds.filter(({ file }) => isLeftOver(file));

  // If Applications read this checkout, a file that none of them reads is not in the cluster. The exceptions are
  // projects, which people apply by hand, and files that the user has named.
  const readsCheckout = readers.some(({ sources }) => sources.some(({ folder }) => folder !== undefined));
  const named = [STDIN, ...rootSet.paths.map(checkout.shown)];
  const isApplied = (resource: Resource): boolean =>
    !readsCheckout || isProject(resource) || named.includes(resource.locate([]).file ?? '');
  const isUnowned = (resource: Resource): boolean => usable.has(resource) && isApplied(resource);
  const notApplied = (resource: Resource): Unchecked =>
    unchecked(resource, whyIncomplete(resource, rootSet) ?? 'No Application syncs this file.');

  const unowned = leftOver.filter(isUnowned);
  const [first = new ArgocdInstance(loader), ...others] = instancesOf(loader, roots, unowned);
  await readSettings([first, ...others]);
  first.uncheckedInputs.push(
    ...(files.uncheckedInputs ?? []),
    ...builds.flatMap(({ failure }) => failure ?? []),
    ...leftOver.flatMap((resource) => uncheckedFluxObject(resource, checkout)),
  );
  const findings = files.findings.filter(isInLeftOverFile);
  const uncheckedFiles = files.unchecked.filter(isInLeftOverFile);
  const unusable = [...findings, ...uncheckedFiles, ...leftOver.filter(isApplicationOrSet).map(notApplied)];
  return {
    loader,
    files,
    builds,
    kustomizations,
    instances: [first, ...others],
    retired,
    unmodelled: leftOver.filter(
      (resource) => !usable.has(resource) && (isApplied(resource) || isApplicationOrSet(resource)),
    ),
    findings,
    unchecked: [
      ...uncheckedFiles,
      ...leftOver.filter((resource) => isJudgedKind(resource) && !isUnowned(resource)).map(notApplied),
      ...retired.map((root) => unchecked(root.resource, isRetired(root) ? UNLISTED : RELEASED)),
    ],
    unusableFiles: unusable.map((result) => unusableFile(result, rootSet)),
  };
}

/** The files that deploy the roots, as findings name them. */
export function rootFilesOf({ instances }: ApplicationGraph): string[] {
  const roots = instances.flatMap((instance) => instance.roots);
  return unique(roots.flatMap(({ resource }) => resource.builtFrom ?? resource.locate([]).file ?? []));
}

/** Says which URLs were assumed to be mirrors of the checkout. */
export function mirrorNotes({ loader }: ApplicationGraph): Unchecked[] {
  return Array.from(loader.rootSet.repositories.mirrors.assumed, (url) => ({
    cluster: '',
    target: '',
    reason: `${url} is assumed to be a mirror of this repository, because its paths exist here. --repo-url names the URLs of this repository exactly.`,
  }));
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
