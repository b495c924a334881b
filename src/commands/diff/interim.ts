import { sameData } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { isApplication } from '../../../core/model/resource';
import { keyOf, type Branch } from '../../load/sources/branch';
import { Follower } from '../../load/sources/follower';
import { Installation } from '../../load/sources/installation';
import type { EditIndex } from './edit-index';
import { Reach } from './reach';

/** Follows one Application or set by itself, with the spec that it has, through the tree of another follower. */
async function alone({ resource }: Branch, like: Follower): Promise<[Installation, Follower]> {
  const root = { ...resource, owner: undefined, generatedBy: undefined, hasUnseenOwner: true };
  const follower = new Follower(like.tree, like.surroundings, (key) =>
    key === keyOf(root, '') ? root.cluster : undefined,
  );
  follower.clusterSecrets.push(...like.clusterSecrets);
  return [new Installation([await follower.add(root)]), follower];
}

/**
 * An Application or a set looks at Git by itself, so it may act on a commit before its owner has changed or deleted it.
 * This gives that state for each one whose spec and files both change.
 */
export async function interimsOf(
  { reached }: Reach,
  followers: Required<Pair<Follower>>,
  edits: EditIndex,
): Promise<Reach[]> {
  const racing = reached.flatMap(({ before, after }) => {
    if (!before || (isApplication(before.resource) && !before.resource.automated)) return [];
    const isSame = sameData(before.resource.object.spec, after?.resource.object.spec);
    return !isSame && edits.touches(before) ? before : [];
  });
  return Promise.all(
    racing.map(async (branch) => {
      const [[before, old], [after, fresh]] = await Promise.all([
        alone(branch, followers.before),
        alone(branch, followers.after),
      ]);
      return new Reach({ before, after }, { before: old, after: fresh }, edits);
    }),
  );
}
