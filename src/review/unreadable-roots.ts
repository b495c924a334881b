import { posix } from 'node:path';
import type { Finding } from '../../core/finding';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { SETTINGS_FILE } from '../load/config/settings';
import { hasKustomization } from '../load/kustomize/kustomizer';
import { isBelow } from '../load/manifests/source-files';
import type { ApplicationNode } from '../load/sources/application-node';
import type { ApplicationGraph } from '../load/sources/discovery';
import { originOf } from '../load/sources/true-roots';
import { notJudged } from '../rules/input/not-judged';
import { toFinding } from '../rules/judge';
import type { Review } from './review';

/** Why the first root cannot be followed, if none can. They are loaded one by one, until one can. */
async function firstFailure(
  roots: readonly ApplicationNode[],
  path: string,
  { loader }: ApplicationGraph,
): Promise<UncheckedInput | undefined> {
  const { tree, repositories } = loader.rootSet;
  for (const root of roots) {
    // A chart's failure is reported when a change reaches the chart, which then leads to no other Application.
    if (root.sources.length > 0 && root.hasOnlyCharts && root.uncheckedSources.length === 0) return undefined;
    await loader.load([root], (node) => node === root);
    // A document that Argo CD refuses hides none of the others.
    const failures = root.uncheckedSources.filter(({ isSelfContained }) => !isSelfContained);
    // The files of a root folder count as they are written, even if the Application that syncs them is broken.
    const isInRootFolder = ({ resource }: ApplicationNode): boolean =>
      !hasKustomization(tree(), path) && isBelow(path, originOf(resource, repositories.checkout) ?? '');
    const isBroken = failures.some((failure) => failure.isBroken);
    if (failures.length === 0 || root.children.some((child) => !isBroken || isInRootFolder(child)))
      return undefined;
  }
  return roots[0]?.uncheckedSources[0];
}

/** Why nothing can be judged below a root path. Undefined if something can, or if the path has no Applications. */
async function failureAt(path: string, graph: ApplicationGraph): Promise<UncheckedInput | undefined> {
  const { checkout } = graph.loader.rootSet.repositories;
  const ownBuild = graph.builds.find(({ file }) => posix.dirname(file) === path);
  if (ownBuild?.failure && (ownBuild.failure.isBroken || ownBuild.resources.length === 0))
    return ownBuild.failure;
  const roots = graph.instances
    .flatMap((instance) => instance.roots)
    .filter(({ resource }) => isBelow(path, originOf(resource, checkout) ?? ''));
  if (roots.length > 0) return firstFailure(roots, path, graph);
  const isAt = ({ subject }: UncheckedInput): boolean =>
    isBelow(path, checkout.pathOf(subject.locate([]).file ?? ''));
  const unusable = graph.unusableFiles.filter(
    (input) => input.reads?.(path) === true || (input.mayReadAnyFile && isAt(input)),
  );
  return [...graph.builds.flatMap(({ failure }) => failure ?? []).filter(isAt), ...unusable][0];
}

/**
 * The findings for the root paths of the working tree that lead to nothing that can be judged. They are errors whatever
 * the change is, because a review that sees nothing must not pass.
 */
export async function unreadableRoots(graph: ApplicationGraph, review: Review): Promise<Finding[]> {
  const { checkout } = graph.loader.rootSet.repositories;
  const findings: Finding[] = [];
  for (const path of review.scope.paths.map((shown) => checkout.pathOf(shown))) {
    const failure = await failureAt(path, graph);
    if (!failure) continue;
    const { subject, reason } = failure;
    const message = `Nothing below the root ${checkout.shown(path) || '.'} is judged, because ${subject.target} cannot be read. ${reason}`;
    const hint = 'Correct the root, or name the files that are really deployed.';
    const states = review.changedFiles.files.filter(({ path }) => posix.basename(path) !== SETTINGS_FILE);
    findings.push(
      toFinding(notJudged, {
        subject,
        message,
        hint,
        states: states.map((file) => `${file.path} ${file.digest()}`),
      }),
    );
  }
  return findings;
}
