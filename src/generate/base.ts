import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { planCluster, type ClusterPlan } from '../../charts/plan';
import { groupBy, unique } from '../../core/data';
import { load, readCluster, selectClusters } from '../load/config/repository';
import { SETTINGS_FILE } from '../load/config/settings';
import { mentions } from '../load/sources/resolved-source';
import type { RootSet } from '../load/sources/root-set';
import { CommitTree } from '../load/tree/commit-tree';
import type { Snapshot } from '../load/tree/snapshot';
import { distRoots, type DistAccess } from './dist-roots';
import { clusterOf, DIST, inDist, roleOf, type GeneratedFile } from './files';
import { noteOn } from './generate';

/** The root Application of a cluster. The group is the folder of `stowage.yaml`, with its last slash. */
const ROOT_FILE = /^(|.+\/)dist\/[^/]+\/root\/application-[^/]*storage-root\.yaml$/;

/** The clusters of a commit: its `dist/`, as its own settings and cluster files describe them. */
export class Base {
  public readonly clusters: readonly string[];
  /** All paths below `dist/`, by their first folder. */
  private readonly paths: ReadonlyMap<string, readonly string[]>;
  private snapshot?: Snapshot;

  private constructor(
    public readonly tree: CommitTree,
    /** The folders that the repository may have been in, if it has moved and its old folder is unclear. */
    private readonly candidates: readonly string[] = [],
  ) {
    const inDistFolder = tree.below(DIST).map((path) => path.slice(DIST.length + 1));
    this.paths = groupBy(inDistFolder, clusterOf);
    this.clusters = [...this.paths].filter(([, paths]) => paths.some(roleOf)).map(([name]) => name);
  }

  /** A repository that has moved is compared with its old folder. */
  public static async open(top: string, commit: string, root: string): Promise<Base> {
    const here = new Base(await CommitTree.open(top, commit, root));
    if (here.clusters.length > 0) return here;

    const paths = (await CommitTree.open(top, commit)).paths;
    const folders = paths.flatMap((path) => ROOT_FILE.exec(path)?.[1]?.slice(0, -1) ?? []);
    const vacated = unique(folders).filter((folder) => !existsSync(join(top, folder, SETTINGS_FILE)));
    return vacated.length === 1
      ? new Base(await CommitTree.open(top, commit, root, vacated[0]))
      : new Base(here.tree, vacated);
  }

  /** The clusters of any commit, which has `stowage.yaml` in `folder`. */
  public static async at(top: string, commit: string, root: string, folder: string): Promise<Base> {
    return new Base(await CommitTree.open(top, commit, root, folder));
  }

  /** The files of a cluster that Argo CD reads. */
  private pathsOf(name: string): string[] {
    return this.paths.get(name)?.filter(roleOf) ?? [];
  }

  /** Whether a cluster had exactly these files below `dist/`. It compares their hashes, and reads none of them. */
  public hadFiles(name: string, files: readonly GeneratedFile[]): boolean {
    const hadFile = ({ path, text }: GeneratedFile): boolean => this.tree.had(inDist(path), text);
    return files.length === this.pathsOf(name).length && files.every(hadFile);
  }

  /** The plans that the base's own settings and drivers give. A cluster is missing when the commit has no usable input for it. */
  public async plans(names: readonly string[]): Promise<Map<string, ClusterPlan>> {
    const plans = new Map<string, ClusterPlan>();
    if (names.length === 0) return plans;
    const repository = await load(this.tree);
    const handles = selectClusters(repository, names, names);
    this.tree.prefetch(handles.map(({ file }) => file));
    for (const handle of handles) {
      const configured = readCluster(repository, handle);
      if (!('rule' in configured))
        plans.set(
          handle.name,
          planCluster(handle.name, configured.config, repository.drivers, repository.settings.repo),
        );
    }
    return plans;
  }

  /** Why the files of a cluster may not be what runs in it. `hasInput` is whether the base has usable input for it. */
  public whyIncomparable(name: string, hasInput: boolean): string | undefined {
    const paths = this.pathsOf(name);
    if (hasInput && paths.length === 0)
      return 'The cluster has its input, and no files in dist/ to compare with.';
    if (!hasInput && paths.some((path) => mentions(this.tree, inDist(path), /^ +helm:/m)))
      return 'The cluster has no usable input, so what its charts rendered is not known.';
    if (paths.length > 0 || this.candidates.length === 0) return undefined;
    return `The repository may have been any of ${this.candidates.join(', ')}.`;
  }

  /** Reads the files of these clusters in one call of Git. */
  public prefetch(names: readonly string[]): void {
    this.tree.prefetch(names.flatMap((name) => this.pathsOf(name)).map(inDist));
  }

  /** A cluster of the base as the loader's input. */
  public rootsOf(plan: ClusterPlan, access: DistAccess, uncheckedReason?: string): RootSet {
    return distRoots(plan, access, {
      tree: () => (this.snapshot ??= this.tree.snapshot(access.repositories.checkout.shown)),
      home: this.tree.folder,
      input: this.tree,
      paths: this.pathsOf(plan.facts.name),
      components: plan.components.map(noteOn),
      uncheckedReason,
    });
  }
}
