import { posix } from 'node:path';
import { sameData, unique } from '../../core/data';
import type { Pair } from '../../core/fate/transition';
import { isApplication } from '../../core/model/resource';
import type { ChangedFile, UncheckedInput } from '../../core/model/unchecked-input';
import { hasKustomization } from '../load/kustomize/kustomizer';
import { isKustomization, listingOf } from '../load/kustomize/listing';
import { pathIn } from '../load/manifests/source-files';
import type { ApplicationNode } from '../load/sources/application-node';
import { mayDeclareApplications, mentions } from '../load/sources/resolved-source';
import type { RootPair, RootSet } from '../load/sources/root-set';
import type { Snapshot } from '../load/tree/snapshot';
import { mayHoldData, mayOwnData } from './data-marks';

const PROGRAM = /\.(jsonnet|libsonnet|cue|pkl|k)$/;

const inEither = ({ before, after }: RootPair, test: (snapshot: Snapshot) => boolean): boolean =>
  test(after.tree()) || test(before.tree());

/** Whether the Application has a source whose files are not in the checkout. */
function readsElsewhere({ resource }: ApplicationNode, { repositories }: RootSet): boolean {
  if (!isApplication(resource)) return true;
  return resource.sources.some(
    ({ chart, repoURL }) => chart !== '' || !repositories.checkout.isNamedBy(repoURL, []),
  );
}

/**
 * Whether data may be at stake when a change reaches something that could not be read. `pair` is the Application or
 * set that it belongs to.
 */
export function isDataAtStake(
  { reads, isBroken, seemsBroken, mayReadAnyFile, isSelfContained }: UncheckedInput,
  pair: Pair<ApplicationNode>,
  rootSets: RootPair,
  changedFiles: readonly ChangedFile[],
): boolean {
  const node = pair.after ?? pair.before;
  const changed = changedFiles.map(({ path }) => path).filter((path) => reads?.(path));
  // Such a build most likely fails under its plugin too. In case it does not, a change to a manifest with data still counts.
  if (seemsBroken && pair.after) {
    const manifestsIn = (tree: Snapshot): string[] =>
      changed.filter((path) => !isKustomization(path) && mentions(tree, path, /^kind:/m));
    return inEither(rootSets, (tree) => mayHoldData(tree, manifestsIn(tree)));
  }
  const hasSameSpec = sameData(pair.before?.resource.object.spec, pair.after?.resource.object.spec);
  if (inEither(rootSets, (tree) => mayHoldData(tree, changed) || mayOwnData(tree, changed))) return true;
  // A source that Argo CD cannot render either syncs nothing, so the rest of its files matter only if it is removed.
  if (isSelfContained || (isBroken && pair.after)) return false;
  if (!reads || (node && readsElsewhere(node, rootSets.after))) return true;
  // The files of a tag or a commit that could not be had are taken to be like those of the same folders here.
  const pinnedFolders = [pair.before, pair.after]
    .flatMap((side) => side?.gitSources ?? [])
    .flatMap(({ isBranch, paths }) => (isBranch ? [] : paths.map((path) => pathIn(path))));
  const mayHaveData = (tree: Snapshot): boolean =>
    pinnedFolders.some((folder) => tree.below(folder).length === 0 || mayHoldData(tree, tree.below(folder)));
  if (inEither(rootSets, mayHaveData)) return true;
  // A file that one side reads and the other does not comes or goes with all its objects.
  const isOneSided = (path: string): boolean =>
    node !== undefined && pair.before?.reads(path) !== pair.after?.reads(path);
  return inEither(rootSets, (tree) => {
    const files = tree.paths.filter(reads);
    if (mayReadAnyFile && mayDeclareApplications(tree, files)) return true;
    // The objects that a program declares may come and go with any of its other files.
    const mayChange = (path: string): boolean => !hasSameSpec || isOneSided(path) || PROGRAM.test(path);
    return mayHoldData(tree, files) || mayOwnData(tree, files.filter(mayChange));
  });
}

/** The files that are built together with a file: those of its chart, of each kustomization that lists it, or of its folder. */
function builtWith(path: string, snapshot: Snapshot): readonly string[] {
  const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const chart = folders.find((folder) => snapshot.has(pathIn(folder, 'Chart.yaml')));
  if (chart !== undefined) return snapshot.below(chart);
  // A patch or a generator's file is not among the resources, so the nearest kustomization stands for it.
  const nearest = folders.findLast((folder) => hasKustomization(snapshot, folder));
  const listing = listingOf(snapshot);
  const isOwn = (file: string): boolean =>
    file === path || (isKustomization(file) && posix.dirname(file) === nearest);
  const builds = listing
    .below('.')
    .map((file) => listing.reachedFrom(file))
    .filter((files) => files.some(isOwn));
  const folder = posix.dirname(path);
  return builds.length > 0
    ? unique(builds.flat(), String)
    : snapshot.below(folder).filter((file) => posix.dirname(file) === folder);
}

/** Whether a file that no known Application reads, or what it may feed, holds or mounts data. */
export function mayFeedData(path: string, rootSets: RootPair): boolean {
  return inEither(rootSets, (tree) => {
    if (!tree.has(path)) return false;
    const files = builtWith(path, tree);
    // A values file away from its chart may be for any chart.
    const isLoneValues =
      /values/.test(path) && !files.some((file) => isKustomization(file) || file.endsWith('Chart.yaml'));
    return isLoneValues || mayOwnData(tree, [path]) || mayHoldData(tree, [path, ...files]);
  });
}
