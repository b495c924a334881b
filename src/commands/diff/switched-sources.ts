import { forEachScalar, textAt, valueAt } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { isApplication } from '../../../core/model/resource';
import { withoutUrlCredentials } from '../../../core/secrets';
import { pathsReadThrough, repoKey } from '../../load/manifests/checkout';
import { revisionOf } from '../../load/manifests/releases';
import type { Branch } from '../../load/sources/branch';
import type { Follower } from '../../load/sources/follower';
import type { EditIndex } from './edit-index';

interface Origin {
  readonly url: string;
  readonly revision: string;
  readonly paths?: readonly string[];
}

function originsOf({ resource }: Branch): Origin[] {
  if (isApplication(resource)) {
    const { sources } = resource;
    return sources
      .filter(({ chart }) => chart === '')
      .map((one) => ({
        url: one.repoURL,
        revision: revisionOf(resource, one),
        paths: pathsReadThrough(one, sources),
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
  branch: Branch,
  { tree, surroundings: { repositories } }: Follower,
): Promise<Origin[]> {
  const followed = originsOf(branch).map(async ({ url, revision, paths = [] }) =>
    (await repositories.atHand(tree, url, revision, paths)) === tree
      ? { url, revision: await repositories.branchNamed(revision) }
      : [],
  );
  return (await Promise.all(followed)).flat();
}

function switchOf(
  old: readonly Origin[],
  fresh: readonly Origin[],
  key: (one: Origin) => string,
): readonly [Origin, Origin] | undefined {
  const onlyIn = (ours: readonly Origin[], theirs: readonly Origin[]): Origin | undefined =>
    ours.find((one) => !theirs.map(key).includes(key(one)));
  const [from, to] = [onlyIn(old, fresh), onlyIn(fresh, old)];
  return from && to && [from, to];
}

/**
 * Every branch and every namesake of the repository is read from the one tree, so a switch between two of them would
 * seem to change nothing. This says why such a switch is not judged, unless Git shows that both have the same files.
 */
export async function unseenSwitch(
  { before, after }: Required<Pair<Branch>>,
  followers: Required<Pair<Follower>>,
  edits: EditIndex,
): Promise<string | undefined> {
  const { repositories } = followers.after.surroundings;
  const [old, fresh] = [await followedBy(before, followers.before), await followedBy(after, followers.after)];
  const url = switchOf(old, fresh, (one) => repoKey(one.url))?.[1].url;
  if (url !== undefined && !repositories.checkout.isSurelyNamedBy(url))
    return `It switches to ${withoutUrlCredentials(url)}, which may be another repository. If it is this one, name both with --repo-url.`;
  const [from, to] = switchOf(old, fresh, (one) => one.revision) ?? [];
  if (!from || !to) return undefined;
  const differing = await repositories.differences(from.revision, to.revision);
  const isSame =
    differing !== undefined &&
    [before, after].every((one) => !edits.touches(one) && !differing.some((path) => one.reads(path)));
  return isSame
    ? undefined
    : `It switches from the branch ${from.revision} to ${to.revision}, and ${differing ? 'they differ in what it reads' : 'this clone lacks one of them'}. A tag or a commit would be judged.`;
}
