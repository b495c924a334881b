import type { Source } from '../../../core/argocd/application';
import type { Pair } from '../../../core/fate/transition';
import type { Finding, Unchecked, Waiver } from '../../../core/finding';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isApplication, type ApplicationResource, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { ClusterRenderer } from '../helm/cluster-renderer';
import type { Kustomizer } from '../kustomize/kustomizer';
import { Checkout, pathsReadThrough, topOf, type CheckoutUrls } from '../manifests/checkout';
import type { Place, Snapshot } from '../tree/snapshot';
import { Repositories } from './repositories';

export interface Renderers {
  readonly helm: ClusterRenderer;
  readonly kustomize: Kustomizer;
}

export interface RootFiles {
  readonly resources: readonly Resource[];
  readonly findings: readonly Finding[];
  readonly unchecked: readonly Unchecked[];
  readonly uncheckedInputs?: readonly UncheckedInput[];
}

/** How a generator ties the files that it wrote to the user's input. */
export interface SourceMap {
  /** Where the generated files of a source are, whatever URL, branch and folder the source sets. */
  filesOf(application: ApplicationResource, source: Source): Place | undefined;
  /** The objects of a file, each with its place in the input. `parse` reads the file itself. */
  resourcesOf(path: string, parse: () => readonly Resource[]): readonly Resource[];
}

/** The input of the loader: the roots of one revision of a repository, and what is known besides the files. */
export interface RootSet {
  readonly files: RootFiles;
  /** The files and folders that the user named, from the top of the checkout. */
  readonly paths: readonly string[];
  /** If the facts have a name, everything below the roots is that one cluster. Otherwise each destination is a cluster. */
  readonly facts: ClusterFacts;
  /** Whether the roots lead to every object of the cluster. */
  readonly isComplete: boolean;
  readonly repositories: Repositories;
  /** The files of this revision. */
  readonly tree: () => Snapshot;
  /** The files of the sources that are read from the tip of their branch instead of `tree`, by `sourceKey`. */
  readonly branchFiles?: ReadonlyMap<string, Snapshot>;
  /** For the base of a change: what a root that does not build there last gave, by its kustomization or Chart.yaml. */
  readonly appliedBuilds?: ReadonlyMap<string, readonly Resource[]>;
  readonly sourceMap?: SourceMap;
  /** For the base of a change: restores the chart that a release had at the base, if the chart was replaced since. */
  readonly withChartAtBase?: (release: Release) => Release;
  /** For the base of a change: the same roots at an earlier commit, and the waivers that tell of earlier changes. */
  readonly atCommit?: (commit: string) => Promise<RootSet>;
  readonly waivers?: readonly Waiver[];
}

/** The same roots at the base and in the working tree. */
export type RootPair = Required<Pair<RootSet>>;

/** The roots that the user has named in the working tree. `files` are what was read from `paths`, which start at `cwd`. */
export function workingTreeRoots(
  files: RootFiles,
  options: CheckoutUrls & { paths: readonly string[]; cwd: string; facts: ClusterFacts },
  { helm }: Renderers,
): RootSet {
  const { paths, cwd, facts } = options;
  const sourcePaths = files.resources
    .filter(isApplication)
    .flatMap(({ sources }) => sources.flatMap((source) => pathsReadThrough(source, sources)));
  const checkout = new Checkout(topOf(paths, cwd, sourcePaths), cwd, options);
  return {
    files,
    paths: paths.map((path) => checkout.pathOf(path)),
    facts,
    isComplete: false,
    repositories: new Repositories(checkout, helm.tools),
    tree: () => checkout.snapshot,
  };
}
