import { canonical, sameData, valueAt } from '../../core/data';
import type { Pair } from '../../core/fate/transition';
import type { Comparison } from '../../core/model/comparison';
import { isApplication, type Resource } from '../../core/model/resource';
import { ApplicationLoader } from '../load/sources/application-loader';
import { keyOf, type ApplicationNode } from '../load/sources/application-node';
import { ArgocdInstance } from '../load/sources/argocd-instance';
import type { Snapshot } from '../load/tree/snapshot';
import { AffectedApplications } from './affected-applications';
import { compareAffected } from './compare';
import type { ChangedFileIndex, Review } from './review';
import { BranchSources } from './switched-sources';

/*
 * An Application or a set gets its spec from its owner, reads Git by itself, and takes its clusters from Secrets that
 * yet another sync brings. So one commit reaches it in up to three pieces, in any order. An interim state is a mix of
 * old and new pieces.
 */

interface InterimState {
  readonly spec: ApplicationNode;
  /** The loader of the revision whose files it reads. */
  readonly files: ApplicationLoader;
  readonly clusterSecrets: readonly Resource[];
  /** The files of the other branches that it follows, which do not have the change yet. */
  readonly followed?: ReadonlyMap<string, Snapshot>;
  readonly updatesEveryField?: boolean;
}

type Loaders = Required<Pair<ApplicationLoader>>;

const isSyncedByHand = ({ resource }: ApplicationNode): boolean =>
  isApplication(resource) && !resource.automated;
const selectsClusters = ({ resource, isSet }: ApplicationNode): boolean =>
  isSet && canonical(valueAt(resource.object, 'spec.generators') ?? []).includes('"clusters":');
const hasNewSpec = ({ before, after }: Pair<ApplicationNode>): boolean =>
  !sameData(before?.resource.object.spec, after?.resource.object.spec);

/** The states in which the spec and the files are of different commits. */
async function statesByFiles(
  pair: Pair<ApplicationNode>,
  loaders: Loaders,
  changedFiles: ChangedFileIndex,
  branchSources: BranchSources,
): Promise<InterimState[]> {
  const { before, after } = pair;
  if (!before || !hasNewSpec(pair)) return [];
  const { clusterSecrets } = loaders.before;
  const states: InterimState[] = changedFiles.touches(before)
    ? [{ spec: before, files: loaders.after, clusterSecrets }]
    : [];
  // An Application that follows another branch than its root gets the files only when they are merged there.
  if (after && !isSyncedByHand(after)) {
    const followed = await branchSources.filesOfFollowed({ before, after });
    if (followed.size > 0 || (changedFiles.touches(after) && (await branchSources.followsOtherBranch(after))))
      states.push({ spec: after, files: loaders.before, clusterSecrets, followed });
  }
  return states.filter(({ spec }) => !isSyncedByHand(spec));
}

/** Returns the states in which a set sees other cluster Secrets than it does before or after the change. */
function statesBySecrets(loaders: Loaders): (pair: Pair<ApplicationNode>) => InterimState[] {
  const oldSecrets = loaders.before.clusterSecrets;
  const newSecrets = loaders.after.clusterSecrets;
  const placeOf = ({ owner, name }: Resource): string => `${owner?.target} ${name}`;
  const newPlaces = new Set(newSecrets.map(placeOf));
  const staying = oldSecrets.filter((secret) => newPlaces.has(placeOf(secret)));
  const objectsOf = (secrets: readonly Resource[]): unknown => secrets.map(({ object }) => object);
  const haveChanged = !sameData(objectsOf(oldSecrets), objectsOf(newSecrets));
  return ({ before, after }) => {
    if (!before || !after || !selectsClusters(before)) return [];
    const states = staying.length < oldSecrets.length ? [{ spec: before, clusterSecrets: staying }] : [];
    if (haveChanged && hasNewSpec({ before, after }))
      states.push({ spec: before, clusterSecrets: newSecrets }, { spec: after, clusterSecrets: oldSecrets });
    return states.map((state) => ({ ...state, files: loaders.after }));
  };
}

/** What a set withholds from its Applications reaches them later, with a change that shows nothing of it. */
function statesByPolicy({ after }: Pair<ApplicationNode>, files: ApplicationLoader): InterimState[] {
  if (!after?.children.some(({ resource }) => resource.partialUpdate?.fields)) return [];
  return [{ spec: after, files, clusterSecrets: files.clusterSecrets, updatesEveryField: true }];
}

/** An Argo CD instance that has only this Application or set, and the objects that it generates. */
async function instanceOf(
  { spec, files, clusterSecrets, followed, updatesEveryField }: InterimState,
  knownSecrets: readonly Resource[],
  argocd: ArgocdInstance['argocd'],
  setApplications?: ApplicationLoader['setApplications'],
): Promise<ArgocdInstance> {
  const root = {
    ...spec.resource,
    owner: undefined,
    generatedBy: undefined,
    hasUnseenOwner: true,
    updatesEveryField,
    partialUpdate: undefined,
  };
  const branchFiles = new Map([...(files.rootSet.branchFiles ?? []), ...(followed ?? [])]);
  const loader = new ApplicationLoader(
    { ...files.rootSet, facts: { ...files.rootSet.facts, argocd }, branchFiles, isComplete: false },
    files.renderers,
    {
      clusterOf: (key) => (key === keyOf(root, '') ? root.cluster : undefined),
      clusterSecrets: knownSecrets,
      setClusters: files.base.setClusters ?? files.setClusters,
      setApplications,
    },
  );
  loader.clusterSecrets.push(...clusterSecrets);
  return new ArgocdInstance(loader, [await loader.add(root)]);
}

/** Compares the base with each state that an Application or a set may pass through. */
export async function compareInterims(
  applications: AffectedApplications,
  review: Review,
): Promise<Comparison[]> {
  const { pairs, instances, changedFiles, render } = applications;
  const loaders = { before: instances.before.loader, after: instances.after.loader };
  const knownSecrets = [...loaders.before.clusterSecrets, ...loaders.after.clusterSecrets];
  const bySecrets = statesBySecrets(loaders);
  const branchSources = new BranchSources(applications, review);
  const changes: AffectedApplications[] = [];
  for (const pair of pairs) {
    if (!pair.before) continue;
    const base = { spec: pair.before, files: loaders.before, clusterSecrets: loaders.before.clusterSecrets };
    for (const state of [
      ...(await statesByFiles(pair, loaders, changedFiles, branchSources)),
      ...bySecrets(pair),
      ...statesByPolicy(pair, loaders.after),
    ]) {
      const sides = {
        before: await instanceOf({ ...base, followed: state.followed }, [], instances.before.argocd),
        after: await instanceOf(state, knownSecrets, instances.before.argocd, loaders.before.setApplications),
      };
      changes.push(new AffectedApplications(sides, changedFiles, render));
    }
  }
  await Promise.all(changes.map((change) => change.load('affected')));
  return (await Promise.all(changes.map((change) => compareAffected(change)))).flat();
}
