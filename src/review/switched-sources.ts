import { forEachScalar, sameData, textAt, valueAt } from '../../core/data';
import type { Pair } from '../../core/fate/transition';
import { isApplication } from '../../core/model/resource';
import { withoutUrlCredentials } from '../../core/secrets';
import { pathsReadThrough, repoKey } from '../load/manifests/checkout';
import { revisionOf } from '../load/manifests/releases';
import type { ApplicationNode } from '../load/sources/application-node';
import type { RootSet } from '../load/sources/root-set';
import type { Review } from './review';
import type { RootPair } from './select';

interface GitSource {
  readonly url: string;
  readonly revision: string;
  readonly paths: readonly string[];
}

/** Generated files are left out: they are read from this change, wherever their Application says they are. */
function gitSourcesOf({ resource }: ApplicationNode, { sourceMap }: RootSet): GitSource[] {
  if (isApplication(resource))
    return resource.sources
      .filter((source) => source.chart === '' && !sourceMap?.filesOf(resource, source))
      .map((source) => ({
        url: source.repoURL,
        revision: revisionOf(resource, source),
        paths: pathsReadThrough(source, resource.sources),
      }));
  const generators = valueAt(resource.object, 'spec.generators');
  const sources: GitSource[] = [];
  forEachScalar(generators, (url, path) => {
    if (path.slice(-2).join('.') !== 'git.repoURL') return;
    const revision = textAt(generators, [...path.slice(0, -1), 'revision']) ?? '';
    sources.push({ url: String(url), revision, paths: [] });
  });
  return sources;
}

/** The sources that are read from the revision under review, each with the short name of its branch. */
async function reviewedSourcesOf(node: ApplicationNode, rootSet: RootSet): Promise<GitSource[]> {
  const { repositories } = rootSet;
  const sources = gitSourcesOf(node, rootSet).map(async ({ url, revision, paths }) =>
    (await repositories.findLocal(url, revision, paths)) === 'reviewed'
      ? { url, paths, revision: await repositories.branches.named(revision) }
      : [],
  );
  return (await Promise.all(sources)).flat();
}

/** Whether an Application follows another branch of this repository than its root does. */
export async function followsOtherBranch(node: ApplicationNode, rootSet: RootSet): Promise<boolean> {
  const branchesOf = async (reader: ApplicationNode): Promise<string[]> =>
    (await reviewedSourcesOf(reader, rootSet)).map(({ revision }) => revision);
  const ofRoot = await branchesOf(node.lineage.at(-1) ?? node);
  return ofRoot.length > 0 && (await branchesOf(node)).some((branch) => !ofRoot.includes(branch));
}

/**
 * Every branch of the repository, and every repository of its name, is read from the one revision under review. So a switch
 * to another branch or repository would seem to change nothing. This says why such a switch is not judged, unless Git shows
 * that it is harmless.
 */
export async function uncheckedSwitch(
  { before, after }: Required<Pair<ApplicationNode>>,
  roots: RootPair,
  { commit, changedFiles }: Review,
): Promise<string | undefined> {
  const { checkout, branches } = roots.after.repositories;
  const oldSources = await reviewedSourcesOf(before, roots.before);
  const newSources = await reviewedSourcesOf(after, roots.after);

  const oldUrls = gitSourcesOf(before, roots.before).map(({ url }) => repoKey(url));
  const namesake = newSources.find(
    ({ url }) => !oldUrls.includes(repoKey(url)) && !checkout.isSurelyNamedBy(url),
  );
  if (namesake && oldUrls.length > 0)
    return `It switches to ${withoutUrlCredentials(namesake.url)}, which may be another repository. If it is this one, name both with --repo-url.`;

  for (const { revision: to, paths } of newSources) {
    const samePaths = oldSources.filter((source) => sameData(source.paths, paths));
    const oldBranches = (samePaths.length > 0 ? samePaths : oldSources).map(({ revision }) => revision);
    if (oldBranches.includes(to)) continue;
    // There is no old branch if the source was pinned, or is new.
    const [from] = oldBranches;
    const isToDefault = to === (await branches.named('HEAD'));
    if (isToDefault && (from === undefined || (await branches.isMerged(from, commit)))) continue;
    const switches = `It switches ${from ? `from ${from} ` : ''}to the branch ${to}.`;
    const differing = await branches.differences(from ?? commit, to);
    if (differing === undefined) {
      const missing = from && (await branches.tipOf(to)) ? from : to;
      return `${switches} The branch ${missing} is not fetched. Run \`git fetch origin\`, or name a tag or a commit.`;
    }
    const readsOtherFiles = (node: ApplicationNode): boolean =>
      differing.some((path) => node.reads(path)) || (from !== undefined && changedFiles.touches(node));
    if (readsOtherFiles(before) || readsOtherFiles(after))
      return `${switches} The files that it reads differ there. A tag or a commit would be judged.`;
  }
  return undefined;
}
