import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { ChangedFile } from '../../../core/model/unchecked-input';
import { loadSettings } from '../../load/config/settings';
import { STDIN } from '../../load/manifests/read';
import { checkoutOf, follow, surroundingsOf, type Followed, type SourceOptions } from '../../load/sources';
import { ApplicationLoader } from '../../load/sources/application-loader';
import { APPLICATION_KINDS, mentions } from '../../load/sources/resolved-source';
import { snapshotOfCommit } from '../../load/sources/repositories';
import { readRoots } from '../../load/sources/roots';
import type { Scope } from '../../load/sources/scope';
import { CommitTree } from '../../load/tree/commit-tree';
import { changedFilesSince } from '../../load/tree/git';
import { isInside } from '../../load/tree/files';

/** A repository at the base and in the working tree. */
export interface Revisions {
  readonly commit: string;
  readonly edits: readonly ChangedFile[];
  readonly before: Followed;
  readonly after: Followed;
}

/** Follows the same paths through both. A root that the change takes off the list, or moves, is followed too. */
export async function followRevisions(
  scope: Scope,
  base: string,
  options: SourceOptions,
): Promise<Revisions> {
  const cwd = realpathSync(scope.cwd);
  const checkout = checkoutOf(scope.paths, cwd, [], options);
  const { top, snapshot, shown } = checkout;
  const outside = scope.paths.find((path) => path === STDIN || !isInside(top, resolve(cwd, path)));
  if (outside !== undefined)
    throw new Failure(
      `${outside} is not in the checkout that is compared.`,
      'Name files or folders of one Git repository.',
    );
  const tree = await CommitTree.open(top, base);
  const edits = await changedFilesSince(top, tree.commit);
  const old = snapshotOfCommit(tree, shown);
  const formerRoots = scope.isWhole
    ? (loadSettings(await CommitTree.open(cwd, tree.commit)).settings?.roots ?? [])
    : [];

  const atBase = (path: string): string => join(old.root, checkout.pathOf(path));
  const isNew = (path: string): boolean => !existsSync(atBase(path));
  const missing = scope.paths.find((path) => isNew(path) && !existsSync(resolve(cwd, path)));
  if (missing !== undefined)
    throw new Failure(`${missing} does not exist.`, 'Name a file or a folder of manifests.');
  const moved = scope.paths.some(isNew)
    ? edits.filter(
        ({ path }) =>
          !snapshot.has(path) && /\.(ya?ml|json)$/.test(path) && mentions(old, path, APPLICATION_KINDS),
      )
    : [];
  const paths = unique([...scope.paths, ...formerRoots], String)
    .map((path) => checkout.pathOf(path))
    .filter((path) => !path.startsWith('..'));

  const surroundings = surroundingsOf(checkout, options);
  const followIn = async (follower: ApplicationLoader, wanted: readonly string[]): Promise<Followed> => {
    const { root } = follower.tree;
    const present = wanted.filter((path) => follower.tree.has(path));
    return follow(await readRoots(present, root, { top: root, shown }), present, follower);
  };
  const before = await followIn(new ApplicationLoader(old, surroundings), [
    ...paths,
    ...moved.map(({ path }) => path),
  ]);
  const clusterOf = (key: string): string | undefined =>
    before.instances.length === 1
      ? before.instances[0]?.roots.map((root) => root.tree.get(key)).find(Boolean)?.resource.cluster
      : undefined;
  return {
    commit: tree.commit,
    edits,
    before,
    after: await followIn(
      new ApplicationLoader(snapshot, surroundings, clusterOf, before.follower.clusterSecrets),
      paths,
    ),
  };
}
