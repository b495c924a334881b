import { posix } from 'node:path';
import { groupBy, unique } from '../../core/data';
import { fileSubject, unchecked, type Unchecked } from '../../core/finding';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { listed } from '../../core/text';
import { SETTINGS_FILE } from '../load/config/settings';
import type { Checkout } from '../load/manifests/checkout';
import type { ApplicationNode } from '../load/sources/application-node';
import type { ApplicationGraph } from '../load/sources/discovery';
import { nodesOf } from '../load/sources/rendering';
import { isClusterSecret, mentions } from '../load/sources/resolved-source';
import type { RootPair } from '../load/sources/root-set';
import { originOf } from '../load/sources/true-roots';
import type { Graphs } from './affected-applications';
import { mayFeedData } from './data-at-stake';
import type { FileStatus, FileStatuses } from './file-statuses';
import type { Review } from './review';
import { leadsIntoCluster } from './scope';

const STRAY = 'No Application that is known reads this file.';

const UNLISTED_READER =
  'This file belongs to an Application that the kustomization of its folder does not list. If you apply that Application by hand, name its file as a root.';

const SOURCE_FILE = /\.(ya?ml|json|jsonnet|libsonnet|cue|pkl|gotmpl|tpl)$|(^|\/)Kustomization$/;

const isInRootFiles = (
  graphs: readonly ApplicationGraph[],
  checkout: Checkout,
): ((path: string) => boolean) => {
  const instances = graphs.flatMap((graph) => graph.instances);
  const resources = instances.flatMap(({ roots, unowned }) => [
    ...roots.map(({ resource }) => resource),
    ...unowned,
  ]);
  const secrets = graphs.flatMap(({ files }) => files.resources.filter(isClusterSecret));
  const files = new Set(
    [...resources, ...secrets].map((resource) => checkout.pathOf(resource.locate([]).file ?? '')),
  );
  return (path) =>
    files.has(path) || graphs.some(({ builds }) => builds.some(({ source }) => source.reads(path)));
};

/** The changed files of one pair of roots, and who reads each. */
export class ChangedFileAccount {
  /** The changed files that are neither roots nor read by a known Application. */
  private readonly unread: ReadonlySet<string>;
  /** Those of `unread` that an Application could read, if there were one that is not known. */
  public readonly strays: readonly string[];
  private readonly sides: readonly ApplicationGraph[];
  private readonly rootSets: RootPair;

  public constructor(
    { before, after }: Graphs,
    private readonly review: Review,
  ) {
    this.sides = [before, after];
    this.rootSets = { before: before.loader.rootSet, after: after.loader.rootSet };
    const { repositories, isComplete } = this.rootSets.after;
    const isRoot = isInRootFiles(this.sides, repositories.checkout);
    const readByNone = review.changedFiles.readByNone(nodesOf(this.sides)).map(({ path }) => path);
    this.unread = new Set(readByNone.filter((path) => !isRoot(path)));
    const mayBeSource = (path: string): boolean =>
      SOURCE_FILE.test(path) &&
      !/(^|\/)\.(?!argocd)/.test(path) &&
      !leadsIntoCluster(review.scope, repositories.checkout.shown(path)) &&
      (path.includes('/') ? posix.basename(path) !== SETTINGS_FILE : this.isManifest(path));
    // If the roots lead to the whole cluster, a file that no Application reads is known not to be deployed there.
    this.strays = isComplete ? [] : [...this.unread].filter(mayBeSource);
  }

  /** The strays that an unchecked input may read, as unchecked inputs of their own: one for each folder. */
  public unseenStrays(): UncheckedInput[] {
    const inputs = this.uncheckedInputs();
    const readers = unique(
      inputs.filter(({ mayReadAnyFile }) => mayReadAnyFile),
      ({ subject }) => subject.target,
    );
    const [first] = readers;
    if (!first) return [];
    const { checkout } = this.rootSets.after.repositories;
    const strays = this.strays.filter(
      (path) => !inputs.some(({ reads }) => reads?.(path)) && !this.isRetired(path),
    );
    const names = listed(
      readers.map(({ subject }) => subject.target),
      3,
    );
    return [...groupBy(strays, (path) => posix.dirname(path)).values()].map((paths) => ({
      subject: fileSubject(checkout.shown(paths[0])),
      reason: `No judged Application reads ${listed(paths.map(checkout.shown), 3)}, but it may be deployed through ${names}. ${first.subject.target}: ${first.reason}`,
      reads: (path) => paths.includes(path),
      isDataAtStake: () => paths.some((path) => mayFeedData(path, this.rootSets)),
    }));
  }

  /** `isRendered` tells whether the review has all objects of an Application. */
  public statuses(
    isRendered: (node: ApplicationNode) => boolean,
    unseenStrays: readonly UncheckedInput[],
  ): FileStatuses {
    const { changedFiles } = this.review;
    // An unchecked input has its own `reads`, as it may be a single file of an Application that is otherwise judged.
    const unrendered = nodesOf(this.sides).filter(
      (node) => node.uncheckedSources.length === 0 && changedFiles.touches(node) && !isRendered(node),
    );
    const blind = [...this.uncheckedInputs(), ...unseenStrays, ...unrendered];
    const ofSettings = this.sides.flatMap(({ instances }) =>
      instances.flatMap(({ settingsFiles }) => settingsFiles),
    );
    const statusOf = (path: string): FileStatus => {
      if (blind.some((reader) => reader.reads?.(path))) return 'unseen';
      return this.unread.has(path) && !ofSettings.includes(path) ? 'unused' : 'judged';
    };
    return new Map(changedFiles.files.map(({ path }) => [path, statusOf(path)]));
  }

  /** Lists the unused manifests, so that a reviewer who expected them to be deployed notices. */
  public notes(statuses: FileStatuses): Unchecked[] {
    const { checkout } = this.rootSets.after.repositories;
    return this.strays
      .filter(
        (path) =>
          statuses.get(path) === 'unused' &&
          (/values|^Chart\./.test(posix.basename(path)) || this.isManifest(path)),
      )
      .map((path) =>
        unchecked(fileSubject(checkout.shown(path)), this.isRetired(path) ? UNLISTED_READER : STRAY),
      );
  }

  private uncheckedInputs(): UncheckedInput[] {
    const holders = [...this.sides.flatMap(({ instances }) => instances), ...nodesOf(this.sides)];
    return holders
      .flatMap(({ uncheckedInputs }) => uncheckedInputs)
      .filter(({ isOnlyListed }) => !isOnlyListed);
  }

  private isRetired(path: string): boolean {
    const { checkout } = this.rootSets.after.repositories;
    return this.sides
      .flatMap(({ retired }) => retired.flatMap((root) => root.all))
      .some((node) => node.reads(path) || originOf(node.resource, checkout) === path);
  }

  private isManifest(path: string): boolean {
    return Object.values(this.rootSets).some(({ tree }) =>
      [/^apiVersion:/m, /^kind:/m].every((key) => mentions(tree(), path, key)),
    );
  }
}
