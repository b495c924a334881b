import { forEachScalar, sameData, textAt, valueAt } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { isApplication } from '../../../core/model/resource';
import { withoutUrlCredentials } from '../../../core/secrets';
import { pathsReadThrough, repoKey } from '../../load/manifests/checkout';
import { revisionOf } from '../../load/manifests/releases';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { ApplicationLoader } from '../../load/sources/application-loader';
import type { EditIndex } from './edit-index';

interface Origin {
  readonly url: string;
  readonly revision: string;
  readonly paths?: readonly string[];
}

function originsOf({ resource }: ApplicationNode): Origin[] {
  if (isApplication(resource)) {
    const { sources } = resource;
    return sources
      .filter(({ chart }) => chart === '')
      .map((source) => ({
        url: source.repoURL,
        revision: revisionOf(resource, source),
        paths: pathsReadThrough(source, sources),
      }));
  }
  const [generators, origins] = [valueAt(resource.object, 'spec.generators'), [] as Origin[]];
  forEachScalar(generators, (url, path) => {
    if (path.slice(-2).join('.') !== 'git.repoURL') return;
    origins.push({
      url: String(url),
      revision: textAt(generators, [...path.slice(0, -1), 'revision']) ?? '',
    });
  });
  return origins;
}

/** Those that are read from the tree under review, each with the name of its branch. */
async function followedBy(
  branch: ApplicationNode,
  { tree, surroundings: { repositories } }: ApplicationLoader,
): Promise<Origin[]> {
  const followed = originsOf(branch).map(async ({ url, revision, paths = [] }) =>
    (await repositories.atHand(tree, url, revision, paths)) === tree
      ? { url, paths, revision: await repositories.branches.named(revision) }
      : [],
  );
  return (await Promise.all(followed)).flat();
}

export async function followsOtherBranch(
  branch: ApplicationNode,
  follower: ApplicationLoader,
): Promise<boolean> {
  const root = branch.lineage.at(-1) ?? branch;
  const [own, roots] = [await followedBy(branch, follower), await followedBy(root, follower)];
  return (
    roots.length > 0 && own.some((origin) => !roots.some(({ revision }) => revision === origin.revision))
  );
}

export interface SwitchJob {
  readonly followers: Required<Pair<ApplicationLoader>>;
  readonly edits: EditIndex;
  /** The commit of the base. */
  readonly commit: string;
}

/** `from` is undefined for a source that was pinned, or that is new. */
async function doubtAbout(
  { before, after }: Required<Pair<ApplicationNode>>,
  from: string | undefined,
  to: string,
  { followers, edits, commit }: SwitchJob,
): Promise<string | undefined> {
  const { branches } = followers.after.surroundings.repositories;
  const isDefault = to === (await branches.named('HEAD'));
  if (isDefault && (from === undefined || (await branches.isMerged(from, commit)))) return undefined;
  const differing = await branches.differences(from ?? commit, to);
  const isSame = [before, after].every(
    (node) => differing?.some((path) => node.reads(path)) === false && !(from && edits.touches(node)),
  );
  if (isSame) return undefined;
  const cause = differing
    ? 'which differs in what it reads'
    : `and this clone lacks ${from ? 'one of them' : 'that'}`;
  return `It switches ${from ? `from ${from} ` : ''}to the branch ${to}, ${cause}. A tag or a commit would be judged.`;
}

/**
 * Every branch and every namesake of the repository is read from the one tree, so a switch to another would seem to
 * change nothing. This says why such a switch is not judged, unless Git shows that it is harmless.
 */
export async function unseenSwitch(
  pair: Required<Pair<ApplicationNode>>,
  job: SwitchJob,
): Promise<string | undefined> {
  const { checkout } = job.followers.after.surroundings.repositories;
  const old = await followedBy(pair.before, job.followers.before);
  const fresh = await followedBy(pair.after, job.followers.after);
  const urls = originsOf(pair.before).map(({ url }) => repoKey(url));
  const namesake = fresh.find(({ url }) => !urls.includes(repoKey(url)) && !checkout.isSurelyNamedBy(url));
  if (namesake && urls.length > 0)
    return `It switches to ${withoutUrlCredentials(namesake.url)}, which may be another repository. If it is this one, name both with --repo-url.`;
  for (const { revision, paths } of fresh) {
    const alike = old.filter((origin) => sameData(origin.paths, paths));
    const earlier = (alike.length > 0 ? alike : old).map((origin) => origin.revision);
    const doubt = earlier.includes(revision) ? undefined : await doubtAbout(pair, earlier[0], revision, job);
    if (doubt) return doubt;
  }
  return undefined;
}
