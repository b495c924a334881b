import { posix } from 'node:path';
import { KUSTOMIZATION_NAMES } from '../kustomize/finder';
import { hasKustomization } from '../kustomize/kustomizer';
import { isKustomization, listingOf, type KustomizeListing } from '../kustomize/listing';
import { isBelow, pathIn } from '../manifests/source-files';
import type { ApplicationNode } from './application-node';
import { mentions, type ResolvedSource } from './resolved-source';
import type { RootBuild } from './root-builds';
import type { RootSet } from './root-set';

const APPLICATION_OR_SET = /^kind: *["']?Application(Set)?\b/m;

const isBuildFile = (path: string): boolean => isKustomization(path) || posix.basename(path) === 'Chart.yaml';

/** The kustomizations of Applications that one revision builds. A file beside them that they do not list is not deployed. */
export class Kustomizations {
  private readonly sources: readonly (ResolvedSource & { readonly folder: string })[];
  private readonly ofRoots: ReadonlySet<ResolvedSource['reads']>;

  public constructor(
    nodes: readonly ApplicationNode[],
    builds: readonly RootBuild[],
    private readonly rootSet: RootSet,
  ) {
    this.ofRoots = new Set(builds.map(({ source }) => source.reads));
    this.sources = [
      ...nodes.flatMap(({ sources }) => sources),
      ...builds.map(({ source }) => source),
    ].flatMap(({ folder, ...source }) =>
      source.type === 'kustomize' &&
      source.mayHoldApplications &&
      folder !== undefined &&
      this.listsApplications(folder)
        ? { ...source, folder }
        : [],
    );
  }

  /** Whether a file lies in the folder of one of the kustomizations, and none lists it. People retire an Application that way. */
  public leaveOut(path: string): boolean {
    const listing = (): KustomizeListing => listingOf(this.rootSet.tree());
    // A missing file may have held the parent of another kustomization or chart, and that parent still runs.
    const isIntact = (folder: string): boolean =>
      !isBuildFile(path) ||
      !KUSTOMIZATION_NAMES.some((name) => listing().listsMissingFile(pathIn(folder, name)));
    return (
      this.isUnlisted(path) &&
      this.othersThan(path).some(({ folder }) => isBelow(folder, path) && isIntact(folder))
    );
  }

  /** Whether a kustomization listed the file at the base, and is still there without it. */
  public haveDropped(path: string, base: Kustomizations | undefined): boolean {
    const tree = this.rootSet.tree;
    const listers = base?.othersThan(path).filter(({ reads }) => reads(path)) ?? [];
    return listers.some(({ folder }) => hasKustomization(tree(), folder)) && this.isUnlisted(path);
  }

  /** A root that the user has named is deployed, whether or not anything lists it. */
  private isUnlisted(path: string): boolean {
    const { paths } = this.rootSet;
    const isNamed = paths.includes(path) || (isBuildFile(path) && paths.includes(posix.dirname(path)));
    return !isNamed && !this.othersThan(path).some(({ reads }) => reads(path));
  }

  /** The build of a root reads its own kustomization, which does not show that anyone applies it. */
  private othersThan(path: string): Kustomizations['sources'] {
    const isOwnBuild = ({ folder, reads }: ResolvedSource): boolean =>
      this.ofRoots.has(reads) && isKustomization(path) && folder === posix.dirname(path);
    return this.sources.filter((source) => !isOwnBuild(source));
  }

  private listsApplications(folder: string): boolean {
    const snapshot = this.rootSet.tree();
    return KUSTOMIZATION_NAMES.flatMap((name) => listingOf(snapshot).reachedFrom(pathIn(folder, name))).some(
      (file) => !isKustomization(file) && mentions(snapshot, file, APPLICATION_OR_SET),
    );
  }
}
