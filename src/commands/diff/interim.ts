import { canonical, sameData, valueAt } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { isApplication, type Resource } from '../../../core/model/resource';
import { keyOf, type ApplicationNode } from '../../load/sources/application-node';
import { ApplicationLoader } from '../../load/sources/application-loader';
import { ArgocdInstance } from '../../load/sources/argocd-instance';
import type { EditIndex } from './edit-index';
import { Reach } from './reach';
import { followsOtherBranch } from './switched-sources';

/*
 * An Application or a set gets its spec from its owner, reads Git by itself, and takes its clusters from Secrets that
 * yet another sync brings. So one commit reaches it in up to three pieces, in any order.
 */

type Followers = Required<Pair<ApplicationLoader>>;

interface State {
  readonly spec: ApplicationNode;
  readonly files: ApplicationLoader;
  readonly secrets: readonly Resource[];
}

const isSyncedByHand = ({ resource }: ApplicationNode): boolean =>
  isApplication(resource) && !resource.automated;
const readsClusters = ({ resource, isSet }: ApplicationNode): boolean =>
  isSet && canonical(valueAt(resource.object, 'spec.generators') ?? []).includes('"clusters":');
const hasNewSpec = ({ before, after }: Pair<ApplicationNode>): boolean =>
  !sameData(before?.resource.object.spec, after?.resource.object.spec);

async function byFiles(
  { before, after }: Pair<ApplicationNode>,
  followers: Followers,
  edits: EditIndex,
): Promise<State[]> {
  if (!before || !hasNewSpec({ before, after })) return [];
  const secrets = followers.before.clusterSecrets;
  // What follows another branch than its owner gets the files only when they are merged there.
  const lags = after && edits.touches(after) && (await followsOtherBranch(after, followers.after));
  return [
    ...(edits.touches(before) ? [{ spec: before, files: followers.after, secrets }] : []),
    ...(lags ? [{ spec: after, files: followers.before, secrets }] : []),
  ].filter(({ spec }) => !isSyncedByHand(spec));
}

function bySecrets({ before, after }: Pair<ApplicationNode>, followers: Followers): State[] {
  if (!before || !after || !readsClusters(before)) return [];
  const [old, fresh] = [followers.before.clusterSecrets, followers.after.clusterSecrets];
  const placeOf = ({ owner, name }: Resource): string => `${owner?.target} ${name}`;
  const places = new Set(fresh.map(placeOf));
  const staying = old.filter((resource) => places.has(placeOf(resource)));
  const objectsOf = (all: readonly Resource[]): unknown => all.map(({ object }) => object);
  const differ = !sameData(objectsOf(old), objectsOf(fresh));
  const mixed = [
    { spec: before, secrets: fresh },
    { spec: after, secrets: old },
  ];
  return [
    ...(staying.length < old.length ? [{ spec: before, secrets: staying }] : []),
    ...(differ && hasNewSpec({ before, after }) ? mixed : []),
  ].map((one) => ({ ...one, files: followers.after }));
}

async function follow(
  { spec, files, secrets }: State,
  known: readonly Resource[],
): Promise<[ArgocdInstance, ApplicationLoader]> {
  const root = { ...spec.resource, owner: undefined, generatedBy: undefined, hasUnseenOwner: true };
  const clusterOf = (key: string): string | undefined => (key === keyOf(root, '') ? root.cluster : undefined);
  const follower = new ApplicationLoader(files.tree, files.surroundings, clusterOf, known);
  follower.clusterSecrets.push(...secrets);
  return [new ArgocdInstance([await follower.add(root)]), follower];
}

/** From the base to each state that an Application or a set may pass through, with all that is below it. */
export async function interimsOf({ pairs }: Reach, followers: Followers, edits: EditIndex): Promise<Reach[]> {
  const known = [...followers.before.clusterSecrets, ...followers.after.clusterSecrets];
  const interims: Reach[] = [];
  for (const pair of pairs) {
    if (!pair.before) continue;
    const base = { spec: pair.before, files: followers.before, secrets: followers.before.clusterSecrets };
    for (const state of [...(await byFiles(pair, followers, edits)), ...bySecrets(pair, followers)]) {
      const [[before, old], [after, fresh]] = [await follow(base, []), await follow(state, known)];
      interims.push(new Reach({ before, after }, { before: old, after: fresh }, edits));
    }
  }
  return interims;
}
